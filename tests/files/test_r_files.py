"""Models as people save them in R: in functions, lists and workspaces, and within other packages' objects."""

import gzip
import re
from pathlib import Path

import numpy as np
import pytest
from xopen import xopen

from pyc50 import load, predict, read_rds
from tests.r_reference import session
from tests.r_reference.models import WRAPPED, WRAPPED_START

RDS = Path(__file__).parents[1] / "r_reference" / "rds"


@pytest.fixture
def saved(credit, tmp_path):
    """Run R's code, which may write to `path`. It gives that path, and the code's value."""
    path = tmp_path / "model"
    return lambda code: (path, session.run(f"{WRAPPED_START}; {code}", d=credit.iloc[:700], path=str(path)))


@pytest.mark.needs_r
@pytest.mark.parametrize("name", WRAPPED)
def test_a_wrapped_model_predicts_raw_rows_as_r_does(name, saved, credit):
    answer = "list(rows = as.integer(rownames(d)), prob = unname(as.matrix(predict(m, d, type = 'prob'))))"
    path, theirs = saved(f"{WRAPPED[name]}; saveRDS(m, path); {answer}")
    read_rds(path).save(path)
    ours = predict(load(path), credit.loc[theirs["rows"]], type="prob")
    np.testing.assert_allclose(ours, theirs["prob"], rtol=0, atol=1e-15)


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
