"""The same models, reports and values as R: against its recorded results, and against R itself if it is there."""

import pytest

from tests.r_reference import trainings
from tests.r_reference.around import AROUND
from tests.r_reference.lines import LINES, plain
from tests.r_reference.live import compare
from tests.r_reference.record import recorded
from tests.r_reference.trials import differences, ordered_problem, ordered_rules_problem, recorded_problems

PROBLEMS, FITS, VALUES = recorded_problems(), recorded("fits"), recorded("lines")
TRAININGS, TRAINED = trainings.recorded_trainings(), recorded("trainings")


@pytest.mark.parametrize("name", PROBLEMS)
def test_fit_matches_recorded(name):
    assert differences(PROBLEMS[name], FITS[name]) == {}


@pytest.mark.parametrize("name", TRAININGS)
def test_train_matches_recorded(name):
    assert trainings.differences(TRAININGS[name], TRAINED[name]) == {}


def close(expected):
    if isinstance(expected, list):
        return list(map(close, expected))
    return pytest.approx(expected, rel=1e-9, abs=1e-300) if isinstance(expected, float) else expected


@pytest.mark.filterwarnings("ignore::pyc50.RCompatWarning")
@pytest.mark.filterwarnings("ignore:some classes have a single row")
@pytest.mark.filterwarnings("ignore:Y is a whole table")
@pytest.mark.parametrize("code", LINES | AROUND)
def test_ported_line_gives_rs_value(code):
    assert plain((LINES | AROUND)[code]()) == close(VALUES[code])


@pytest.mark.needs_r
def test_random_fits_match_live_r():
    found, r_failed = compare(range(1000, 1120))
    assert found == {}
    assert r_failed == []


@pytest.mark.needs_r
def test_random_calls_of_train_match_live_r():
    assert compare(range(100, 112), trainings.random_training, trainings.differences)[0] == {}


@pytest.mark.needs_r
def test_fits_that_may_depend_on_the_order_of_cases_match_live_r():
    assert compare(range(1000, 1030), ordered_problem)[0] == {}
    assert compare(range(1000, 1010), ordered_rules_problem)[0] == {}
