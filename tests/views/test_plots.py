import io
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, C5_0Control, plot, plot_importance, plot_trials, predict
from tests.samples import KINDS, model_of, noisy


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def labels(figure):
    """The figure's labels, having checked that all are inside it and that none overlaps another."""
    figure.draw_without_rendering()
    axes = figure.axes[0]
    texts = [
        text
        for text in [*axes.texts, *(axes.get_yticklabels() if axes.axison and axes.patches else [])]
        if text.get_text()
    ]
    boxes = [text.get_window_extent() for text in texts]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
    return [text.get_text() for text in texts]


def test_iris(iris_tree):
    assert {"[1]\nPetal.Length", "≤ 1.9", "Node 6 (n = 6)\nvirginica 67%", "setosa"} <= set(labels(plot(iris_tree)))
    assert [text[:3] for text in labels(plot(iris_tree, subtree=4)) if "[" in text] == ["[4]"]
    assert "Node 3 (n = 100)\nversicolor 50%\n3 leaves folded" in labels(plot(iris_tree, max_depth=1))
    with pytest.raises(ValueError, match="subtree must be between 1 and 7"):
        plot(iris_tree, subtree=8)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_is_drawn_without_overlaps(kind):
    assert bool(labels(model_of(kind)[0].plot())) == (kind != "no_rules")


def test_a_large_tree_is_folded_to_stay_legible():
    model = C5_0(*noisy(6000), control=C5_0Control(noGlobalPruning=True, CF=0.9))
    figure = plot(model)
    ends = [text for text in labels(figure) if text.startswith("Node")]
    assert len(ends) <= 120 < model.size
    assert min(text.get_fontsize() for text in figure.axes[0].texts) > 8.9


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("rules", [False, True])
def test_long_level_sets_wrap_and_dollars_stay_text(ordered, rules):
    levels = [f"from $\\frac{i} to ${i + 1}" for i in range(90)]
    x = pd.DataFrame({"$cost_^$": pd.Categorical(levels * 4, levels, ordered)})
    model = C5_0(x, ["$a$"] * 45 + ["$\\b$"] * 45 + (["$a$"] * 45 + ["$\\b$"] * 45) * 3, rules=rules)
    for figure in (plot(model), plot_importance(model)):
        shown = labels(figure)
        assert any("$cost_^$" in text for text in shown)
        assert max(len(line) for text in shown for line in text.split("\n")) < 65
        figure.savefig(io.BytesIO(), format="svg")


def test_cuts_on_dates_are_dates():
    assert "≤ 2024-01-15" in labels(plot(model_of("dates")[0]))


def test_the_picture_does_not_depend_on_the_data(iris):
    table = iris.assign(text=np.where(iris["Petal.Width"] > 1.7, "wide", "narrow"))
    model = C5_0("Species ~ log(Petal.Length) + text", table, control=C5_0Control(sample=0.9, seed=1))
    before = labels(plot(model))
    table["Species"] = "changed"
    assert labels(plot(model)) == before
    assert "wide" in before


def test_drawing_into_given_axes(iris_tree):
    figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
    assert plot(iris_tree, ax=left) is plot_importance(iris_tree, ax=right) is figure
    assert "≤ 1.9" in labels(figure)
    assert [round(bar.get_width()) for bar in right.patches] == [100, 67, 0, 0]


def test_error_against_trials(iris):
    model = C5_0("Species ~ .", iris, trials=6)
    vote, alone = plot_trials(model).axes[0].lines
    assert vote.get_ydata()[[0, -1]] == pytest.approx(
        [100 * predict(model, iris, t).ne(iris["Species"]).mean() for t in (1, 6)]
    )
    assert alone.get_ydata() == pytest.approx(model.boostResults["Errors"] / 1.5)
