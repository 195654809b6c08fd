"""The command line: arguments and files in, and reports, predictions and pictures out.

Read `commands` first. `arguments` declares them, and `running` runs one. `training_files` and `new_rows` read their
files, and `output` writes predictions.
"""

from pyc50._cli.running import main

__all__ = ["main"]
