import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyc50 import C5_0, predict, r
from pyc50.sklearn import C50Classifier, ScorecardClassifier

RELATIVE = {"check_sample_weight_equivalence_on_dense_data": "C5.0's weights are relative, not counts of rows"}


@parametrize_with_checks([C50Classifier(), C50Classifier(trials=4)], expected_failed_checks=lambda _: RELATIVE)
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@parametrize_with_checks([ScorecardClassifier()])
@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_checks_of_a_scorecard(estimator, check):
    check(estimator)


@pytest.fixture
def xy(credit):
    return credit.iloc[:900, 1:], credit["Status"].iloc[:900]


def test_it_is_the_same_model_with_no_preprocessing(xy):
    x, y = xy
    estimator, model = C50Classifier(trials=5, min_cases=4).fit(x, y), C5_0(x, y, trials=5, control={"minCases": 4})
    assert estimator.model_.tree == model.tree
    np.testing.assert_array_equal(estimator.predict_proba(x), predict(model, x, type="prob"))
    assert [stage.tolist() for stage in estimator.staged_predict(x)] == [
        predict(model, x, t).tolist() for t in range(1, 6)
    ]
    estimator.set_params(unseen="missing")
    with pytest.warns(UserWarning, match="no value of column 'Job'"):
        assert (estimator.predict(x.assign(Job="astronaut")) == estimator.predict(x.assign(Job=None))).all()


def test_an_object_array_with_missing_values(xy):
    x, y = xy
    assert C50Classifier().fit(x.to_numpy(), y).score(x.to_numpy(), y) > 0.8


def test_a_rulesets_feature_importances_are_its_usage(iris):
    found = C50Classifier(rules=True).fit(iris.iloc[:, :4], iris["Species"]).feature_importances_
    assert found == pytest.approx(np.array([0, 0, 96, 62.67]) / 158.67)


def test_a_zero_weight_drops_its_row_and_others_are_refused(xy):
    x, y = xy
    weights = np.arange(len(y)) % 3
    kept = C50Classifier().fit(x[weights > 0], y[weights > 0], weights[weights > 0])
    assert C50Classifier().fit(x, y, weights).model_.tree == kept.model_.tree
    for bad in (-1, np.nan):
        with pytest.raises(ValueError, match="sample_weight must be finite and not negative"):
            C50Classifier().fit(x, y, np.where(weights, 1, bad))


def test_it_leaves_rs_generator_alone_and_does_not_warn(credit):
    r.set_seed(2411)
    train = r.rows(credit, r.sample(4454, 3000))
    r.set_seed(1)
    estimator = C50Classifier(trials=10).fit(train[["Home", "Seniority", "Job"]], train["Status"])
    assert estimator.feature_importances_.sum() == pytest.approx(1)
    assert r.runif(1)[0] == pytest.approx(0.2655087, abs=1e-7)


def test_costs_take_away_probabilities(xy):
    estimator = C50Classifier(costs=[[0, 1], [5, 0]]).fit(*xy)
    assert not hasattr(estimator, "predict_proba")
    assert (estimator.predict(xy[0]) == "bad").sum() > (C50Classifier().fit(*xy).predict(xy[0]) == "bad").sum()


def test_it_works_inside_meta_estimators(xy):
    x, y = xy
    search = GridSearchCV(C50Classifier(), {"trials": [1, 3], "rules": [False, True]}, cv=2, error_score="raise")
    pipeline = make_pipeline(SimpleImputer(strategy="most_frequent"), C50Classifier())
    for estimator in (search, pipeline, CalibratedClassifierCV(C50Classifier(), cv=2)):
        plain = x.astype(dict.fromkeys(x.select_dtypes("Int64"), float))
        assert estimator.fit(plain, y).score(plain, y) > 0.75


@pytest.mark.filterwarnings("ignore::UserWarning")  # Of another scikit-learn, and of a level that is unseen.
@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_estimator_from_each_release_opens(credit, version):
    """The first two took any unseen level as missing."""
    path = Path(__file__).with_name("saved") / f"version-{version}" / "estimator.pickle"
    model, classes, probabilities = pickle.loads(path.read_bytes())
    X, y = credit[:300].drop(columns="Status"), credit["Status"][:300]
    new = X[:20] if version == 3 else X[:20].assign(Job="astronaut")
    assert (model.predict(new).tolist(), model.predict_proba(new).tolist()) == (classes, probabilities)
    assert model.feature_importances_.sum() == pytest.approx(1)
    assert clone(model).fit(X, y).model_.tree == model.model_.tree
