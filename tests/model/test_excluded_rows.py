"""Under `na.exclude` an incomplete row keeps its place."""

import numpy as np
import pytest

from pyc50 import C5_0, C5_0Control, RCompatWarning, predict, r, scorecard


@pytest.fixture
def pixels(iris):
    rows = iris.iloc[::15].set_axis([7] * 10)
    return rows.assign(**{"Sepal.Width": rows["Sepal.Width"].where(np.arange(10) % 2 == 0)})


@pytest.mark.parametrize("type", ["class", "prob"])
@pytest.mark.parametrize("is_train", [False, True])
def test_they_get_a_missing_prediction(iris, pixels, type, is_train):
    model = C5_0("Species ~ .", iris)
    if is_train:
        model = r.train("Species ~ .", iris, "C5.0Tree", "medianImpute", trControl=r.trainControl("none"))
    with pytest.warns(RCompatWarning, match="R drops them"):
        kept = predict(model, pixels, type=type, na_action="na.exclude")
    assert kept.index.equals(pixels.index)
    assert kept.iloc[1::2].isna().to_numpy().all()
    assert kept.iloc[::2].equals(predict(model, pixels, type=type, na_action="na.omit"))


def test_r_drops_them(iris, pixels):
    model = C5_0("Species ~ .", iris, control=C5_0Control(bug_compatible=True))
    assert len(predict(model, pixels, na_action="na.exclude")) == 5


def test_a_learner_that_r_lacks_gives_no_warning_even_if_no_row_is_complete(iris, pixels):
    assert (
        predict(scorecard("Species ~ .", iris), pixels.iloc[1::2], na_action="na.exclude").isna().tolist() == [True] * 5
    )
