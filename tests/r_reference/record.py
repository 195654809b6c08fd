"""Record R's results for the tests: python -m tests.r_reference.record"""

import gzip
import json
from pathlib import Path

import numpy as np

from pyc50 import data
from tests.r_reference import confusions, session, tidy, workflows
from tests.r_reference.around import AROUND
from tests.r_reference.lines import CSV, LINES, WORDS
from tests.r_reference.models import MODELS, WRAPPED, run_wrapped
from tests.r_reference.trainings import recorded_trainings
from tests.r_reference.trials import recorded_problems, stable

HERE = Path(__file__).parent
_PREDICTIONS = """list(classes = as.character(predict(m, d)), size = m$size, output = m$output,
    results = m$boostResults, prob = if (m$cost == '') unname(predict(m, d, type = 'prob')),
    usage = tryCatch(C5imp(m)$Overall, error = function(e) NULL))"""


def recorded(name):
    return json.loads(gzip.decompress((HERE / f"{name}.json.gz").read_bytes()))["results"]


def _write(name, results):
    versions = session.run(
        "paste0(R.version.string, '; C50 ', packageVersion('C50'), '; caret ', packageVersion('caret'))"
    )
    content = json.dumps({"versions": versions, "results": results}).encode()
    (HERE / f"{name}.json.gz").write_bytes(gzip.compress(content, mtime=0))


def main():
    fits = {name: problem.answer() for name, problem in recorded_problems().items()}
    for fit in fits.values():
        fit.update({text: stable(fit[text]) for text in ("model", "output", "names")})
    _write("fits", fits)
    _write("trainings", {name: training.answer() for name, training in recorded_trainings().items()})
    given = {"words": np.array(WORDS), "csv": CSV, "credit": data("credit_data").iloc[:300]}
    _write("lines", {code: session.run(f"set.seed(42); {code}", **given) for code in LINES | AROUND})
    (HERE / "rds").mkdir(exist_ok=True)
    predictions = {
        name: session.run(
            f"set.seed(1); {code}; saveRDS(m, path); {_PREDICTIONS}",
            d=data(table).iloc[:600],
            path=str(HERE / "rds" / f"{name}.rds"),
        )
        for name, (table, code) in MODELS.items()
    }
    _write("rds/predictions", predictions)
    record_wrapped()
    _write("tidy", [tidy.theirs(seed) for seed in tidy.SEEDS])
    _write("workflows", [workflows.theirs(seed) for seed in workflows.SEEDS])
    _write("confusions", [confusions.theirs(seed) for seed in confusions.SEEDS])


def record_wrapped():
    answer = "saveRDS(m, path, compress = 'xz'); unname(as.matrix(predict(m, d, type = 'prob')))"
    answers = {name: run_wrapped(f"{code}; {answer}", HERE / "rds" / f"{name}.rds") for name, code in WRAPPED.items()}
    _write("rds/wrapped", answers)


if __name__ == "__main__":
    main()
