"""`maxDepth`, which R does not have."""

import numpy as np
import pytest

from pyc50 import C5_0, C5_0Control, as_party, load, read_rds
from pyc50.sklearn import C50Classifier
from tests.r_reference import session
from tests.r_reference.trials import larger_problem, stable
from tests.samples import noisy


def depth_of(model):
    if model.rbm:
        return max(map(len, model.to_frame()["tests"]), default=0)
    return max(depth for trial in range(model.trials["Actual"]) for _, depth in as_party(model, trial).walk())


@pytest.mark.parametrize("seed", range(16))
def test_no_path_is_longer(seed):
    problem = larger_problem(seed)
    unlimited = problem.fit()
    problem.control["maxDepth"] = limit = seed % 5
    assert depth_of(problem.fit()) <= limit
    problem.control["maxDepth"] = 1000
    assert stable(problem.fit().output) == stable(unlimited.output)


def test_threads_keep_to_it():
    x, y = noisy(40_000, 6)
    one, three = (C5_0(x, y, control={"maxDepth": 9, "noGlobalPruning": True}, n_jobs=n_jobs) for n_jobs in (1, 3))
    assert one.__getstate__() == three.__getstate__()
    assert depth_of(one) == 9


def test_it_is_shown_and_saved(iris, tmp_path):
    model = C5_0("Species ~ .", iris, control=C5_0Control(maxDepth=2))
    assert model.to_frame()["cover"].tolist() == [50, 54, 46]
    assert "at most 2 tests on a path" in str(model)
    model.save(tmp_path / "m.json")
    model.to_rds(tmp_path / "m.rds")
    assert load(tmp_path / "m.json").control.maxDepth == 2
    assert read_rds(tmp_path / "m.rds").predict(iris).equals(model.predict(iris))
    assert C50Classifier(max_depth=2).fit(iris.iloc[:, :4], iris["Species"]).model_.size == 3
    with pytest.raises(ValueError, match="maxDepth"):
        C5_0Control(maxDepth=-1)


@pytest.mark.needs_r
def test_r_predicts_with_it(credit, tmp_path):
    model = C5_0("Status ~ .", credit, trials=5, control=C5_0Control(maxDepth=3))
    model.to_rds(path := tmp_path / "m.rds")
    theirs = session.run("unname(predict(readRDS(path), d, type = 'prob'))", path=str(path), d=credit.iloc[:200])
    np.testing.assert_allclose(theirs, model.predict(credit.iloc[:200], type="prob"), atol=1e-13)
