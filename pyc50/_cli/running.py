"""Running a command, and turning its warnings and errors into lines of text."""

import argparse
import io
import os
import signal
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from pyc50._cli.arguments import as_flag, build_parser
from pyc50._formula.places import FormulaError
from pyc50._support.caller import spelling_arguments


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    handler = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # Exiting deletes any draft.
    try:
        with warnings.catch_warnings(record=True) as caught, spelling_arguments(as_flag):
            _refuse_overwriting_input(options)
            status: int | None = options.run(options)
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python would complain again on exit.
        return 1
    except KeyboardInterrupt:
        _tell("error", "interrupted")
        return 130
    except (ValueError, TypeError, OSError, ImportError, MemoryError) as error:
        _tell("error", error)
        return 1
    finally:
        signal.signal(signal.SIGTERM, handler)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        _tell("warning", message)
    return status or 0


def _tell(kind: str, message: object) -> None:
    if isinstance(message, OSError) and message.filename:
        message = f"{message.filename}: {message.strerror}"
    text = message.problem if isinstance(message, FormulaError) else str(message)
    print(f"pyc50: {kind}: {' '.join(text.splitlines())}", file=sys.stderr)


def _refuse_overwriting_input(options: argparse.Namespace) -> None:
    output = getattr(options, "output", None)
    for source in filter(None, (getattr(options, name, None) for name in ("model", "data", "costs"))):
        if output and source != "-" and Path(output).is_file() and Path(output).samefile(source):
            raise ValueError(f"the output {output} would overwrite an input")
