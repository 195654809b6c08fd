"""What a notebook shows, from a real kernel."""

from importlib.util import find_spec

import matplotlib.pyplot as plt
import pytest
from matplotlib.colors import to_rgb

from pyc50 import plot
from tests.conftest import need
from tests.samples import model_of

SHOWN_ONCE = [
    "plot(model)",
    "figure = plot(model)",
    "model.plot();",
    "plot(model, ax=plt.subplots()[1])",
    "plot_importance(model)",
    "plot_trials(model)",
    "evaluate(model, iris).plot('gain')",
    "tune('Species ~ .', iris, grid={'CF': [0.1, 0.2]}, folds=2).plot()",
]
START = """import matplotlib.pyplot as plt, pyc50._support.progress
from pyc50 import *
iris = data('iris'); model = C5_0('Species ~ .', iris, trials=3)"""
WITH_A_BAR = "pyc50._support.progress._PATIENCE = 0; _ = cross_validate('Species ~ .', iris)"


@pytest.mark.needs_servers
def test_a_plot_shows_once_and_progress_is_no_error_text(monkeypatch):
    need(find_spec("nbclient") and find_spec("ipykernel"), "install the `servers` extra")
    import nbclient
    from nbformat.v4 import new_code_cell, new_notebook

    monkeypatch.delenv("MPLBACKEND")
    notebook, messages = new_notebook(cells=list(map(new_code_cell, [START, *SHOWN_ONCE, WITH_A_BAR]))), []

    class Client(nbclient.NotebookClient):
        def process_message(self, message, *others):
            messages.append(message["content"])
            return super().process_message(message, *others)

    Client(notebook, timeout=120).execute()
    pictures = [sum("image/png" in output.get("data", {}) for output in cell.outputs) for cell in notebook.cells]
    assert pictures == [0, *[1] * len(SHOWN_ONCE), 0]
    assert [message for message in messages if message.get("name") == "stderr"] == []
    assert any("Folds:" in message.get("text", "") for message in messages)


@pytest.mark.parametrize("style", ["default", "dark_background", {"figure.facecolor": (1, 1, 1, 0)}])
def test_the_key_can_be_read_on_any_background(iris_tree, style):
    with plt.style.context(style):
        figure = plot(iris_tree)
    (key,) = (text for text in figure.axes[0].texts if text.get_text() == "setosa")
    *background, opacity = figure.get_facecolor()
    assert (opacity, abs(sum(to_rgb(key.get_color())) - sum(background)) > 2) == (1, True)
    plt.close(figure)


def test_a_boosted_models_plot_says_which_trial_it_shows():
    assert plot(model_of("boosted_rules")[0], 1).axes[1].get_title().startswith("Trial 1 (of 0 to 2): ")
    assert "Trial 2 (of 0 to 3)" in [text.get_text() for text in plot(model_of("boosted")[0], 2).axes[0].texts]
    plt.close("all")
