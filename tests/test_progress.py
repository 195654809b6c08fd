import io
import sys

import pytest

import pyc50
from tests.samples import noisy


@pytest.mark.parametrize(
    ("terminal", "wanted", "shown"), [(True, True, True), (True, False, False), (False, True, False)]
)
def test_progress_bar_needs_a_terminal_and_can_be_turned_off(monkeypatch, terminal, wanted, shown):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr("pyc50._support.progress._PATIENCE", 0)
    pyc50.cross_validate(*noisy(50), folds=2, progress=wanted)
    assert ("Folds:" in screen.getvalue()) == shown
