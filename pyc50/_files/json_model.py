"""Our own model file: the model's state as JSON, with a checksum."""

import hashlib
import json
from os import PathLike
from typing import Any

from pyc50._files.disk import check_size, read_file, write_file
from pyc50._files.state_reader import check_format, fit_from_state
from pyc50._files.state_writer import state_of
from pyc50._fitted.fit import Fit
from pyc50._support.checks import listing


def checksum(model: Any) -> str:
    """Of the content, so that a file may be indented or have its line endings changed."""
    return hashlib.sha256(json.dumps(model, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def save_model(fit: Fit, path: str | PathLike[str]) -> None:
    own_functions: dict[str, Any] = {}
    state = state_of(fit, own_functions)
    if own_functions:
        raise ValueError(
            f"the formula calls {listing(own_functions)}, and a saved model may not hold code; "
            "compute that column in the table before fitting"
        )
    content = json.dumps(state | {"sha256": checksum(state["model"])}, separators=(",", ":"), allow_nan=False)
    check_size(len(content) + 1, "the model")
    write_file(path, f"{content}\n".encode())


def load_model(path: str | PathLike[str]) -> Fit:
    content = read_file(path)
    try:
        state = json.loads(content)
        found = checksum(state.get("model")) if isinstance(state, dict) else None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not a pyc50 model, or is cut short: it is not valid JSON ({error})") from error
    check_format(state, path)
    if state.get("sha256") != found:
        raise ValueError(f"{path} has been edited or damaged since it was saved: its checksum does not match")
    return fit_from_state(state, {}, path)
