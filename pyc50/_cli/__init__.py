"""The command line: arguments and files in, and reports, predictions and pictures out.

Read `commands` first. `arguments` declares them, and `running` runs one. `output` writes predictions.
"""

from pyc50._cli.running import main

__all__ = ["main"]
