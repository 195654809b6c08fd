"""Models as people save them in R: in functions, lists and workspaces, and within other packages' objects."""

import gzip
import re
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from xopen import xopen

from pyc50 import evaluate, load, predict, read_rds
from tests.r_reference.models import WRAPPED, run_wrapped, wrapped_table
from tests.r_reference.record import recorded

RDS = Path(__file__).parents[1] / "r_reference" / "rds"


@pytest.fixture
def saved(tmp_path):
    """Run R's code, which may write to `path`. It gives that path, and the code's value."""
    return lambda code: (tmp_path / "model", run_wrapped(code, tmp_path / "model"))


@pytest.mark.parametrize("name", WRAPPED)
def test_a_wrapped_model_predicts_raw_rows_as_r_does(name, tmp_path):
    read_rds(RDS / f"{name}.rds").save(tmp_path / "model.json")
    model, table = load(tmp_path / "model.json"), wrapped_table()
    assert np.max(model.size) > 1
    np.testing.assert_allclose(predict(model, table, type="prob"), recorded("rds/wrapped")[name], rtol=0, atol=1e-15)
    with closing(duckdb.connect()) as database:
        database.register("t", table)
        scored = database.sql(model.to_sql("t", keep=[])).df()
    np.testing.assert_allclose(scored.iloc[:, 1:], recorded("rds/wrapped")[name], rtol=0, atol=1e-6)


@pytest.mark.parametrize("name", ["caret_formula", "parsnip", "workflow_formula", "workflow_recipe"])
def test_a_wrapped_model_knows_its_outcome(name):
    model, table = read_rds(RDS / f"{name}.rds"), wrapped_table()
    assert evaluate(model, table).accuracy == (predict(model, table) == table["Status"]).mean()


@pytest.mark.needs_r
@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("ordered(Age %% 24)", "'Age' has 24 ordered levels"),
        ("I(as.numeric(when) / 2)", "from a POSIXct"),
    ],
)
def test_what_r_computes_in_its_own_way_is_refused(formula, message, saved):
    path, _ = saved(
        f"none <- caret::trainControl('none'); "
        f"saveRDS(caret::train(Status ~ {formula}, e, method = 'C5.0Tree', trControl = none), path); 1"
    )
    with pytest.raises(ValueError, match=message):
        read_rds(path)


@pytest.mark.needs_r
def test_dates_of_a_type_that_r_did_not_keep_are_refused(saved):
    path, classes = saved("m <- C5.0(Status ~ as.numeric(when), e); saveRDS(m, path); as.character(predict(m, e))")
    table = wrapped_table()
    with pytest.raises(ValueError, match="column 'when' holds dates"):
        predict(read_rds(path), table)
    seconds = (table["when"] - pd.Timestamp(0)).dt.total_seconds()
    assert predict(read_rds(path), table.assign(when=seconds)).tolist() == classes


@pytest.mark.needs_r
@pytest.mark.parametrize("save", ["saveRDS(list(a = a, b = b, d = d), path)", "save(a, b, d, file = path)"])
def test_one_of_several_models_is_chosen_by_name(save, saved):
    path, _ = saved(f"a <- C5.0(Status ~ ., d); b <- C5.0(Status ~ ., d, rules = TRUE); {save}; 1")
    with pytest.raises(ValueError, match="'a', 'b'"):
        read_rds(path)
    assert [read_rds(path, name).rbm for name in "ab"] == [False, True]


@pytest.mark.needs_r
def test_a_step_that_cannot_be_repeated_is_named(saved):
    recipe = "recipe(Status ~ ., d) |> step_pca(all_numeric_predictors())"
    path, _ = saved(f"saveRDS(generics::fit(workflows::workflow({recipe}, tree), d), path); 1")
    with pytest.raises(ValueError, match="step_pca"):
        read_rds(path)


@pytest.mark.needs_r
@pytest.mark.parametrize(("part", "name"), [("m$finalModel", None), ("list(a = m$finalModel, b = m)", "a")])
def test_carets_final_model_alone_must_be_asked_for(part, name, saved):
    path, _ = saved(f"{WRAPPED['caret_scaled']}; saveRDS({part}, path); 1")
    final = f"{name}$finalModel" if name else "finalModel"
    with pytest.raises(ValueError, match=f"wrong on raw rows.*name='{re.escape(final)}'"):
        read_rds(path, name)
    assert read_rds(path, final).trials["Requested"] == 2


@pytest.mark.parametrize("suffix", ["", ".bz2", ".xz", ".zst"])
def test_any_compression(suffix, tmp_path):
    with xopen(tmp_path / f"model{suffix}", "wb") as file:
        file.write(gzip.decompress((RDS / "tree.rds").read_bytes()))
    assert read_rds(tmp_path / f"model{suffix}").tree == read_rds(RDS / "tree.rds").tree
