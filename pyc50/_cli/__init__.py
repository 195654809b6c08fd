"""The command line: arguments and files in, and reports, predictions and pictures out.

Read `commands` first. `arguments` declares them, `running` runs one, and `tables` reads their files.
"""

from pyc50._cli.running import main

__all__ = ["main"]
