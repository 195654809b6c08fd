import io
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, C5_0Control, evaluate, plot, plot_importance, plot_trials, predict, r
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


def _eight_leaves():
    """Of six classes."""
    x = np.repeat(np.arange(8), 20)
    return C5_0(pd.DataFrame({"Petal.Length": x / 4}), pd.Series([f"class {k % 6}" for k in x]))


@pytest.mark.parametrize("type", ["extended", "simple"])
def test_a_tree_fills_the_axes_that_it_is_given_with_text_that_can_be_read(type):
    model = _eight_leaves()
    axes = plt.figure(figsize=(7, 5)).add_axes((0, 0, 1, 1))
    shown = labels(plot(model, ax=axes, type=type))
    assert sum("n = " in text for text in shown) == model.size == 8
    assert min(text.get_fontsize() for text in axes.texts) >= 7
    corners = np.vstack([patch.get_window_extent().corners() for patch in axes.patches])
    assert (np.ptp(corners, axis=0) > 0.85 * axes.bbox.size).all()
    assert any("err = 0.0%" in text for text in shown) == (type == "simple")


def test_a_tree_that_cannot_be_read_in_its_axes_is_folded_unless_a_depth_is_given():
    model = _eight_leaves()
    folded, whole = (plt.subplots(figsize=(3.5, 3))[1] for _ in range(2))
    assert any("folded" in text for text in labels(plot(model, ax=folded)))
    assert min(text.get_fontsize() for text in folded.texts) >= 7
    assert not any("folded" in text.get_text() for text in plot(model, ax=whole, max_depth=9).axes[0].texts)


def test_fonts_follow_matplotlibs_settings(iris_tree):
    usual = plot(iris_tree).axes[0].texts[0].get_fontsize()
    with plt.rc_context({"font.size": 15, "font.family": "serif"}):
        figure = plot(iris_tree)
        assert labels(figure)
    text = figure.axes[0].texts[0]
    assert (text.get_fontsize(), text.get_fontfamily()) == (1.5 * usual, ["serif"])


def test_curves_take_rs_arguments(credit):
    first, second = (r.roc(credit["Status"], credit[name]) for name in ("Seniority", "Age"))
    figure = plot(first, col="red", lwd=4, xlab="$x", ylab="y", xlim=[1, 0.5], ylim=(0, 0.8))
    assert plot(second, add=True, col=4, lty=3) is figure
    (axes,) = figure.axes
    for lines in (axes.lines[1:], axes.get_legend().get_lines()):
        assert [(x.get_color(), x.get_linewidth(), x.get_linestyle()) for x in lines] == [
            ("red", 3, "-"),
            ("#2297E6", 1.5, ":"),
        ]
    assert axes.lines[0].get_color() == "grey"
    assert (axes.get_xlabel(), axes.get_ylabel(), axes.get_xlim(), axes.get_ylim()) == ("$x", "y", (1, 0.5), (0, 0.8))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [({"add": True}, "open plot"), ({"col": "red9"}, "col must"), ({"lty": 9}, "lty"), ({"xlim": 1}, "xlim must")],
)
def test_a_bad_graphical_argument_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        plot(r.roc(["a", "b"], [1, 2]), **arguments)
    assert not plt.get_fignums()


def test_the_confusion_matrix_is_drawn(iris, iris_tree):
    result = evaluate(iris_tree, iris)
    assert labels(result.plot("confusion")) == [str(count) for count in result.confusion.to_numpy().ravel()]
