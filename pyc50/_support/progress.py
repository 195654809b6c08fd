"""A progress bar that appears only for long work, in a terminal or a notebook, if tqdm is installed."""

import sys
import time
from typing import Any, Self

from pyc50._support.checks import flag
from pyc50._support.threads import stop_if_cancelled

_PATIENCE = 1.0  # Seconds before the bar appears.


class Progress:
    def __init__(self, wanted: bool, description: str, total: float) -> None:
        self._pending = flag("progress", wanted)
        self._description = description
        self._total = total
        self._started = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        stop_if_cancelled()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def reach(self, done: float | None) -> None:
        """With None, as for a pipe, it shows only the time. Work that has been cancelled ends here."""
        stop_if_cancelled()
        is_known = done is not None
        done = min(done, self._total) if done and done > 0 else 0
        if self._pending and time.monotonic() - self._started >= _PATIENCE:
            self._pending = False
            self._bar = self._open(done, is_known)
        if self._bar is not None:
            self._bar.update(max(done - self._bar.n, 0))

    def _open(self, done: float, is_known: bool) -> Any:
        """In a notebook it is plain output, since tqdm's own bar there needs widgets, which many lack."""
        in_notebook = type(sys.stderr).__module__.startswith(("ipykernel", "google.colab"))
        if not in_notebook and (sys.stderr is None or not sys.stderr.isatty()):
            return None
        try:
            from tqdm import tqdm
        except ImportError:
            return None
        if is_known:
            layout = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left"
        else:
            layout = "{desc}: {elapsed}"
        file = sys.stdout if in_notebook else sys.stderr
        return tqdm(desc=self._description, total=self._total, initial=done, leave=False, bar_format=layout, file=file)
