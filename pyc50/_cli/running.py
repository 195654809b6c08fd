"""Running a command, and turning its warnings and errors into lines of text."""

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from pyc50._cli.arguments import build_parser
from pyc50._formula.places import without_place


def main(arguments: Sequence[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(record=True) as caught:
            _refuse_overwriting_input(options)
            options.run(options)
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python would complain again on exit.
        return 1
    except KeyboardInterrupt:
        _tell("error", "interrupted")
        return 130
    except (ValueError, TypeError, OSError, ImportError, MemoryError) as error:
        _tell(
            "error", f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        )
        return 1
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        _tell("warning", message)
    return 0


def _tell(kind: str, message: object) -> None:
    text = re.sub(r"\b(sep|dec|encoding|unseen|name)=", r"--\1 ", without_place(str(message)))
    text = text.replace("header=False", "--no-header").replace("pass y=", "pass --outcome")
    text = text.replace("bug_compatible=True to C5_0Control or r.train", "--bug-compatible")
    text = re.sub(r" *\(in r\.read_csv.*|; [^;]*give r\.read_csv.*", "", text)  # Advice that only Python can take.
    print(f"pyc50: {kind}: {' '.join(text.splitlines())}", file=sys.stderr)


def _refuse_overwriting_input(options: argparse.Namespace) -> None:
    output = getattr(options, "output", None)
    for source in filter(None, (getattr(options, name, None) for name in ("model", "data", "costs"))):
        if output and source != "-" and Path(output).is_file() and Path(output).samefile(source):
            raise ValueError(f"the output {output} would overwrite an input")
