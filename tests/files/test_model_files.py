"""Saving and loading: our JSON, pickle, and R's RDS."""

import copy
import datetime as dt
import gzip
import json
import os
import pickle
import random
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyc50
from pyc50 import C5_0, C5imp, load, predict, read_rds
from pyc50._cli import main
from pyc50._files.format import VERSION
from pyc50._files.json_model import checksum
from tests.r_reference import session
from tests.r_reference.models import MODELS, table_for
from tests.r_reference.record import recorded
from tests.r_reference.trials import stable
from tests.samples import KINDS, model_of

SAVED, RDS = Path(__file__).parents[1] / "saved" / "version-1", Path(__file__).parents[1] / "r_reference" / "rds"
FUZZ_ROUNDS = int(os.environ.get("PYC50_FUZZ_ROUNDS", "40"))


def answers(model, table):
    kinds = ["class"] if model.cost else ["class", "prob"]
    return {kind: predict(model, table, type=kind).to_numpy().tolist() for kind in kinds}


def everything(model, table):
    return str(model), model.output, model.names, model.tree, model.rules, model.control, answers(model, table)


@pytest.mark.parametrize("kind", KINDS)
def test_a_model_survives_saving_and_pickling(kind, tmp_path):
    model, table = model_of(kind)
    model.save(tmp_path / "model.json")
    for again in (load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert everything(again, table) == everything(model, table)
        assert again.__getstate__() == model.__getstate__()


@pytest.mark.parametrize(
    "path", sorted(SAVED.parent.glob("*/*.json")), ids=lambda path: f"{path.parent.name}-{path.stem}"
)
def test_files_of_every_version_open_whole(path):
    """These files are never made again: a later format must still read them. Each folder has its new kinds' answers."""
    recorded = [json.loads(gzip.decompress(each.read_bytes())) for each in SAVED.parent.glob("*/expected.json.gz")]
    model, kind = load(path), path.stem
    (expected,) = (each[kind] for each in recorded if kind in each)
    assert stable(model.output) == expected["output"]
    assert answers(model, model_of(kind)[1].iloc[:40]) == expected["answers"]


@pytest.mark.parametrize("kind", KINDS)
def test_saving_again_gives_the_same_bytes(kind, tmp_path):
    latest = SAVED.with_name(f"version-{VERSION}") / f"{kind}.json"
    load(latest).save(tmp_path / "model.json")
    assert (tmp_path / "model.json").read_bytes() == latest.read_bytes()


def test_a_model_that_took_a_cost_below_1_as_1_still_does(credit):
    model = load(SAVED.with_name("version-2") / "since-changed" / "cost_below_one.json")
    assert (model.cost, predict(model, credit.iloc[:400]).eq("bad").sum()) == ("good, bad: 3\n", 148)


def test_a_model_that_took_amounts_as_levels_and_row_numbers_as_a_predictor_still_does(tmp_path):
    model = load(SAVED.with_name("version-2") / "since-changed" / "rate_as_levels.json")
    (tmp_path / "new.csv").write_text(",rate\n1,0.5%\n1,1.5%\n99,0.5%\n")
    assert (
        main(
            [
                "predict",
                str(SAVED.with_name("version-2") / "since-changed" / "rate_as_levels.json"),
                str(tmp_path / "new.csv"),
                "-o",
                str(tmp_path / "out.csv"),
            ]
        )
        == 0
    )
    assert (tmp_path / "out.csv").read_text().split()[1:] == ["a", "b", "c"]
    assert predict(model, {"X": 1, "rate": ["0.5%", "1.5%"]}).tolist() == ["a", "b"]
    with pytest.raises(ValueError, match=r"not fitted with: '0\.75%'"):
        predict(model, {"X": [1], "rate": ["0.75%"]})


@pytest.mark.parametrize(
    ("name", "rows", "expected"),
    [
        ("short_years", {"born": ["13/1/35", "13/1/55", "13/1/75"]}, [False, True, False]),
        ("times_as_dates", {"at": ["9:30", "10:00"]}, [False, True]),
        ("times_as_dates", {"at": [dt.time(9, 30), dt.time(10)]}, [False, True]),
        ("thousands", {"fee": ["$1,234", "$2,345"]}, [False, True]),
        ("mixed_case", {"k": ["RED", "hId"]}, [True, False]),
    ],
)
def test_a_model_of_version_3_keeps_its_own_reading(name, rows, expected):
    model = load(SAVED.with_name("version-3") / "since-changed" / f"{name}.json")
    assert predict(pickle.loads(pickle.dumps(model)), rows).tolist() == expected


def test_pickles_of_version_1_open():
    assert pickle.loads((SAVED / "tree.pickle").read_bytes()).tree == load(SAVED / "tree.json").tree


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-200], "cut short"),
        (lambda text: "", "not valid JSON"),
        (lambda text: "[" * 100_000, "not valid JSON"),
        (lambda text: "[1]", "not a pyc50 model"),
        (lambda text: text.replace('"rows":500', '"rows":501'), "edited or damaged"),
        (lambda text: text.replace('"version":1', '"version":99'), "version 99.*upgrade pyc50"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(tmp_path, damage, message):
    (tmp_path / "model.json").write_text(damage((SAVED / "tree.json").read_text()))
    with pytest.raises(ValueError, match=message):
        load(tmp_path / "model.json")


def test_a_reformatted_file_opens(tmp_path):
    (tmp_path / "model.json").write_text(
        json.dumps(json.loads((SAVED / "rules.json").read_text()), indent=2), "utf-8-sig", newline="\r\n"
    )
    assert load(tmp_path / "model.json").rules == load(SAVED / "rules.json").rules


def _load_edited(state, path):
    path.write_text(json.dumps(state | {"sha256": checksum(state["model"])}))
    return load(path)


@pytest.mark.parametrize("key", ["function", "own_function"])
def test_a_file_cannot_name_code(tmp_path, key):
    state = json.loads((SAVED / "tree.json").read_text())
    state["model"]["schema"]["predictors"][0]["expression"] = {
        key: "eval",
        "arguments": [{"column": "Age"}],
        "options": {},
    }
    with pytest.raises(ValueError, match="'eval'"):
        _load_edited(state, tmp_path / "model.json")


def _use(read, table):
    """Whatever is read must be refused plainly, or else predict without taking the interpreter down."""
    with warnings.catch_warnings(action="ignore"):
        try:
            model = read()
            answers(model, table.iloc[:30])
        except ValueError:
            return "refused"
        assert model.output
        return "used"


@pytest.mark.parametrize("kind", ["tree", "rules", "boosted", "soft", "ungrouped", "costs", "transforms"])
def test_fuzzed_json_with_a_true_checksum(kind, tmp_path):
    chance, text, outcomes = random.Random(kind), (SAVED / f"{kind}.json").read_text(), set()
    for _ in range(3 * FUZZ_ROUNDS):
        state = json.loads(text)
        holder, key = state, "model"
        if chance.random() < 0.7:
            holder, key = state["model"], chance.choice(["classifiers", "classifiers", "schema"])
        while isinstance(holder[key], list | dict) and holder[key] and chance.random() < 0.95:
            holder = holder[key]
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = chance.choice(
            [-1, 0, 1, 2, 3, 40, 2**31 - 1, 2**31, -(2**31), 0.5, 1e308, "nan", "x", None, True, [], {}, [[1]]]
        )
        outcomes.add(_use(lambda state=state: _load_edited(state, tmp_path / "model.json"), model_of(kind)[1]))
    assert outcomes == {"refused", "used"}


def test_the_size_limit(iris_tree, tmp_path, monkeypatch):
    (tmp_path / "bomb.rds").write_bytes(gzip.compress(bytes(100_000)))
    monkeypatch.setattr("pyc50._files.disk.MAX_MODEL_BYTES", 1000)
    for call in (
        lambda: load(SAVED / "tree.json"),
        lambda: iris_tree.save(tmp_path / "m"),
        lambda: read_rds(tmp_path / "bomb.rds"),
    ):
        with pytest.raises(ValueError, match="larger than the limit"):
            call()


@pytest.mark.parametrize("name", MODELS)
def test_a_model_from_r_predicts_as_r(name, tmp_path):
    expected, table = recorded("rds/predictions")[name], table_for(name)
    read_rds(RDS / f"{name}.rds").save(tmp_path / "model.json")
    model = load(tmp_path / "model.json")
    assert (predict(model, table).tolist(), model.size, model.output) == (
        expected["classes"],
        expected["size"],
        expected["output"],
    )
    if expected["prob"]:
        np.testing.assert_allclose(predict(model, table, type="prob"), expected["prob"], rtol=0, atol=1e-15)
    if expected["usage"]:
        assert C5imp(model)["Overall"].tolist() == expected["usage"][: model.dims[1]]
    if expected["results"]:
        assert model.boostResults.to_dict("records") == expected["results"]


def test_the_call_from_r_is_shown():
    assert read_rds(RDS / "rules.rds").call == "C5.0.default(x = d[-1], y = d$Status, rules = TRUE)"


@pytest.mark.parametrize("name", ["boosted_rules", "odd_names", "transforms"])
def test_fuzzed_rds(name, tmp_path):
    chance, content, outcomes = random.Random(name), gzip.decompress((RDS / f"{name}.rds").read_bytes()), set()
    for _ in range(FUZZ_ROUNDS):
        damaged = bytearray(content[: chance.choice([None] * 9 + [chance.randrange(len(content))])])
        damaged[chance.randrange(len(damaged))] = chance.choice([*b'019"\n,-', 0, 127, 255])
        (tmp_path / "model.rds").write_bytes(damaged)
        outcomes.add(_use(lambda: read_rds(tmp_path / "model.rds"), table_for(name)))
    assert outcomes == {"refused", "used"}


WRITABLE = [
    kind
    for kind in KINDS
    if kind not in ("dates", "moments", "readings", "decoders", "calibrated", "decided", "id3", "c45")
    and not kind.startswith("scorecard")
]


@pytest.mark.parametrize("kind", WRITABLE)
def test_rds_round_trip(kind, tmp_path):
    model, table = model_of(kind)
    model.to_rds(tmp_path / "model.rds")
    again = read_rds(tmp_path / "model.rds")
    assert predict(again, table).tolist() == predict(model, table).astype(str).tolist()
    assert (answers(again, table).get("prob"), again.output) == (answers(model, table).get("prob"), model.output)


def _awkward():
    iris = pyc50.data("iris").set_axis(["outcome", "sample id", "größe: cm", 'a"b\\', "y"], axis=1)
    table = iris.assign(y=iris["y"].cat.rename_categories(["é", "a:b", "c, d"]), same="k", level=["a.", "it's ?"] * 75)
    return C5_0("y ~ .", table, trials=3), table


@pytest.mark.needs_r
@pytest.mark.parametrize("kind", [*WRITABLE, "awkward"])
def test_r_predicts_with_our_model(kind, tmp_path):
    model, table = _awkward() if kind == "awkward" else model_of(kind)
    model.to_rds(tmp_path / "model.rds")
    code = """m <- readRDS(path); list(classes = as.character(predict(m, d)), printed = capture.output(print(m)),
        summary = capture.output(summary(m)), prob = if (m$cost == '') unname(predict(m, d, type = 'prob')))"""
    theirs = session.run(code, d=table.select_dtypes(exclude="datetime"), path=str(tmp_path / "model.rds"))
    assert theirs["classes"] == predict(model, table).astype(str).tolist()
    assert model.output.strip() in "\n".join(theirs["summary"])
    assert f"Number of samples: {model.dims[0]} " in theirs["printed"]
    if not model.cost:
        np.testing.assert_allclose(theirs["prob"], predict(model, table, type="prob"), rtol=0, atol=1e-15)


@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda: model_of("dates")[0], "'when', which holds dates"),
        (lambda: model_of("c45")[0], "only C5.0 models"),
        (lambda: C5_0(pd.DataFrame({"f": ["a,b", "c"]}), [0, 1]), "level 'a,b' of 'f'"),
        (lambda: C5_0(pd.DataFrame({"f": ["é", "c"]}), [0, 1]), "level 'é' of 'f'"),
        (lambda: C5_0(pd.DataFrame({"case weight": [1, 2]}), [0, 1]), "named 'case weight'"),
        (lambda: C5_0("Species ~ np.arctan(Petal.Width)", pyc50.data("iris")), "np.arctan"),
    ],
)
def test_what_r_cannot_hold_is_refused_by_name(fit, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        fit().to_rds(tmp_path / "model.rds")
    assert not list(tmp_path.iterdir())
