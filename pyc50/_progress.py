"""A progress bar that appears only for long work, in a notebook, or in a terminal if tqdm is installed."""

import importlib
import sys
import time
from typing import Any, Self

from pyc50._checks import flag

_PATIENCE = 1.0  # Seconds before the bar appears.


class Progress:
    def __init__(self, wanted: bool, description: str, total: float) -> None:
        self._pending = flag("progress", wanted)
        self._description, self._total, self._started = description, total, time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def reach(self, done: float | None) -> None:
        """With None, as for a pipe, it shows only the time."""
        is_known, done = done is not None, min(done, self._total) if done and done > 0 else 0
        if self._pending and time.monotonic() - self._started >= _PATIENCE:
            self._pending = False
            self._bar = self._open(done, is_known)
        if self._bar is not None:
            self._bar.update(max(done - self._bar.n, 0))

    def _open(self, done: float, is_known: bool) -> Any:
        if type(sys.stderr).__module__.startswith(("ipykernel", "google.colab")):
            return _NotebookBar(self._description, self._total, done)
        if sys.stderr is None or not sys.stderr.isatty():
            return None
        try:
            from tqdm import tqdm
        except ImportError:
            return None
        layout = "{desc}: {percentage:3.0f}%|{bar}| {remaining} left" if is_known else "{desc}: {elapsed}"
        return tqdm(desc=self._description, total=self._total, initial=done, leave=False, bar_format=layout)


class _NotebookBar:
    """The browser's own bar, in an output that is updated in place. tqdm's needs widgets, which many notebooks lack."""

    def __init__(self, description: str, total: float, done: float) -> None:
        self._description, self._total, self.n, self._drawn = description, total, done, time.monotonic()
        self._output = importlib.import_module("IPython.display").display(self._page(), raw=True, display_id=True)

    def _page(self) -> dict[str, str]:
        share = self.n / self._total
        bar = f'<progress value="{share:.3f}" style="width:20em;max-width:60%"></progress>'
        return {
            "text/html": f"<label>{self._description} {bar} {share:.0%}</label>",
            "text/plain": f"{self._description} {share:.0%}",
        }

    def update(self, step: float) -> None:
        self.n += step
        if time.monotonic() - self._drawn > 0.2:
            self._drawn = time.monotonic()
            self._output.update(self._page(), raw=True)

    def close(self) -> None:
        self._output.update({"text/html": "", "text/plain": ""}, raw=True)
