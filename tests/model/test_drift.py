"""Drift is reported, whatever has gone wrong with the new rows."""

import io

import numpy as np
import pandas as pd
import pytest

from pyc50 import C5_0, drift, read_data
from pyc50._cli import main
from tests.samples import KINDS, as_people_write, model_of


def psi(old, new):
    """Of two lists of counts."""
    p, q = ((np.array(counts) + 0.5) / (np.sum(counts) + len(counts) / 2) for counts in (old, new))
    return ((q - p) * np.log(q / p)).sum()


@pytest.fixture
def fitted(credit):
    old, new = credit[:3000], credit[3000:].drop(columns="Status")
    return C5_0("Status ~ Income + Amount + Job + Records", old, trials=5), old, new


def test_the_index_is_by_the_references_deciles_or_levels(fitted):
    model, old, new = fitted
    found = drift(model, old, new)
    assert (list(found), set(found.index)) == (["psi", "missing", "unseen"], {*model.predictors, "prediction"})
    assert found["psi"].is_monotonic_decreasing
    assert found["psi"].max() < 0.1

    def by_deciles(a, b):
        edges = [-np.inf, *np.unique(a.dropna().quantile(np.arange(1, 10) / 10)), np.inf]
        return psi(*([*pd.cut(x, edges).value_counts(sort=False), x.isna().sum(), 0] for x in (a, b)))

    assert found.loc["Income", "psi"] == pytest.approx(by_deciles(*(x["Income"].astype(float) for x in (old, new))))
    assert found.loc["Income", "missing"] == new["Income"].isna().mean()
    jobs = ([*x["Job"].value_counts(sort=False), x["Job"].isna().sum(), 0] for x in (old, new))
    assert found.loc["Job", "psi"] == pytest.approx(psi(*jobs))
    shares = (model.predict(x, type="prob")["bad"] for x in (old, new))
    assert found.loc["prediction", "psi"] == pytest.approx(by_deciles(*shares))


@pytest.mark.parametrize("kind", KINDS)
def test_the_same_rows_have_not_drifted(kind):
    model, table = model_of(kind)
    found = drift(model, table, table[::-1])
    assert (found["psi"].max(), found["unseen"].max()) == (0, 0)


def test_with_several_classes_the_bins_are_the_classes(iris, iris_tree):
    assert drift(iris_tree, iris, iris[:50]).loc["prediction", "psi"] == pytest.approx(
        psi([50, 48, 52, 0, 0], [50, 0, 0, 0, 0])
    )


@pytest.mark.parametrize(
    ("change", "name", "missing", "unseen"),
    [
        (lambda x: x.assign(Records=np.where(np.arange(len(x)) % 2, "no", "none")), "Records", 0, 0.5),
        (lambda x: x.assign(Amount=None), "Amount", 1, 0),
        (lambda x: x.drop(columns="Amount"), "Amount", 1, 0),
        (lambda x: x.drop(columns="Records"), "Records", 1, 0),
        (lambda x: x.assign(Amount=x["Amount"] * 100), "Amount", 0, 0),
        (lambda x: x.assign(Amount=x["Amount"].astype(str) + " kg"), "Amount", 0, 1),
        (lambda x: x.assign(Amount=np.where(np.arange(len(x)) % 2, x["Amount"], np.inf)), "Amount", 0, 0.5),
        (lambda x: x.assign(Amount=pd.Timestamp("2024-01-01")), "Amount", 0, 1),
        (lambda x: x.assign(Records=x["Records"].cat.codes), "Records", 0, 1),
    ],
)
def test_what_went_wrong_comes_first(fitted, change, name, missing, unseen):
    model, old, new = fitted
    found = drift(model, old, change(new)).drop("prediction")
    assert (found.index[0], found["missing"].iloc[0], found["unseen"].iloc[0]) == (name, missing, unseen)
    assert found["psi"].iloc[0] > 1


def test_a_level_in_another_spelling_is_no_drift(fitted):
    model, old, new = fitted
    shouted = new.assign(Job=new["Job"].astype(object).str.upper())
    pd.testing.assert_frame_equal(drift(model, old, shouted), drift(model, old, new))


def test_another_unit_is_found_however_the_file_was_read(tmp_path, capsys):
    def text(unit):
        return "price,y\n" + "".join(f"{unit}{i},{'ab'[i > 20]}\n" for i in range(40))

    old, new = (read_data(io.StringIO(text(unit))) for unit in "$€")
    model = C5_0("y ~ price", old)
    assert drift(model, old, new).loc["price", "unseen"] == 1
    model.save(tmp_path / "model.json")
    for name, unit in {"old": "$", "new": "€"}.items():
        (tmp_path / f"{name}.csv").write_text(text(unit), "utf-8")
    command = ["drift", *(str(tmp_path / name) for name in ("model.json", "old.csv", "new.csv"))]
    assert [main([*command, *limit]) for limit in ([], ["--above", "100"], ["--above", "0.25"])] == [0, 0, 3]
    printed = capsys.readouterr()
    assert printed.out.splitlines()[1].split()[::3] == ["price", "1.0000"]
    assert "psi is above 0.25 for 'price'" in printed.err


def test_dates_and_times_that_cannot_be_read():
    model, raw = as_people_write()
    found = drift(model, raw, raw.assign(wait=raw["wait"].mask(raw.index < 20, "soon")))
    assert found.loc["wait", "unseen"] == 0.25


def test_a_term_that_becomes_infinite_does_not_stop_it(credit):
    model = C5_0("Status ~ I(Amount / Price) + Seniority + Records", credit)
    assert drift(model, credit, credit.assign(Price=0)).drop("prediction").index[0] == "Price"


def test_the_wrong_table_is_an_error(fitted, iris):
    model, old, new = fitted
    with pytest.raises(ValueError, match="newdata has no columns"):
        drift(model, old, iris)
    with pytest.raises(ValueError, match="reference has no column 'Amount'"):
        drift(model, old.drop(columns="Amount"), new)
    with pytest.raises(ValueError, match="newdata has no rows"):
        drift(model, old, new[:0])


@pytest.mark.parametrize("usual", [0, 1])
def test_a_flag_that_flips_is_found_either_way(usual):
    rows = pd.DataFrame({"x": [usual] * 950 + [1 - usual] * 50, "y": ["a"] * 950 + ["b"] * 50})
    assert (drift(C5_0("y ~ x", rows), rows, rows.assign(x=1 - usual))["psi"] > 5).all()
