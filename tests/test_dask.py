"""On a local cluster of two worker processes."""

import dask.dataframe as dd
import joblib
import pandas as pd
import pytest
from distributed import Client, LocalCluster, get_task_stream
from sklearn.model_selection import GridSearchCV

from pyc50 import C5_0, cross_validate, predict, r
from pyc50.sklearn import C50Classifier


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        yield client


def test_predict_is_lazy_and_per_partition(client, credit):
    table = credit.astype({"Job": object})
    model, parts = C5_0("Status ~ . + log(Price)", table, trials=3), dd.from_pandas(table, npartitions=4)
    classes, probabilities = predict(model, parts), predict(model, parts, type="prob")
    assert (classes.npartitions, list(probabilities.columns)) == (4, ["bad", "good"])
    assert classes.compute().tolist() == predict(model, table).tolist()
    pd.testing.assert_frame_equal(probabilities.compute(), predict(model, table, type="prob"))

    doomed = predict(model, parts.assign(Job="astronaut"))
    with pytest.raises(ValueError, match="astronaut"):
        doomed.compute()
    with pytest.raises(ValueError, match="no column 'Age'"):
        predict(model, parts.drop(columns="Age"))
    with pytest.raises(TypeError, match=r"in memory; call \.compute\(\) on this dask table"):
        model.explain(parts)


def test_a_fit_encodes_its_partitions_on_the_workers(client, credit):
    with get_task_stream() as tasks:
        model = C5_0("Status ~ .", dd.from_pandas(credit, npartitions=4))
    assert sum("_compact" in str(task["key"]) for task in tasks.data) == 4
    assert model.tree == C5_0("Status ~ .", credit).tree


def test_searches_and_folds_run_on_the_workers(client, iris):
    search = GridSearchCV(C50Classifier(), {"trials": [1, 5]}, cv=3, n_jobs=2)
    expected = search.set_params(n_jobs=1).fit(iris.iloc[:, :4], iris["Species"]).cv_results_["mean_test_score"]
    with joblib.parallel_config("dask"):
        with get_task_stream() as searching:
            scores = search.set_params(n_jobs=2).fit(iris.iloc[:, :4], iris["Species"]).cv_results_["mean_test_score"]
        with get_task_stream() as folding:
            result = cross_validate("Species ~ .", iris, seed=1, n_jobs=2)
    assert searching.data
    assert folding.data
    assert scores.tolist() == expected.tolist()
    assert result.predictions.equals(cross_validate("Species ~ .", iris, seed=1).predictions)


def test_train_gives_one_answer_wherever_it_runs(client, iris):
    def trained(n_jobs):
        r.set_seed(1)
        resampling = r.trainControl("cv", 3, sampling="up")
        fitted = r.train("Species ~ .", iris, "C5.0", trControl=resampling, control={"sample": 0.8}, n_jobs=n_jobs)
        return str(fitted), r.runif(1)[0]

    with joblib.parallel_config("dask"), get_task_stream() as tasks:
        on_dask = trained(None)
    assert tasks.data
    assert on_dask == trained(1) == trained(2)
