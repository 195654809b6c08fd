"""Random tables of counts, and what caret's `confusionMatrix` prints for them."""

import numpy as np
import pandas as pd

from pyc50 import r
from tests.r_reference import session

SEEDS = range(60)  # Those whose answers are recorded.


def _table(seed):
    random = np.random.RandomState(seed)
    classes = random.choice([2, 2, 3, 7])
    counts = random.poisson(random.choice([0.5, 4, 40]) * random.gamma(1, size=(classes, classes)))
    counts += np.diag(random.poisson(random.choice([3, 30, 300]), classes) + 1)
    if seed % 7 == 0:
        counts[random.randint(classes)] = 0
    if seed % 11 == 0 and classes > 2:
        counts[:, random.randint(classes)] = 0
    return counts, [f"class{place}" for place in range(classes)], ["sens_spec", "everything"][seed % 2]


def theirs(seed):
    counts, names, mode = _table(seed)
    table = "as.table(matrix(counts, length(l), dimnames = list(Prediction = l, Reference = l)))"
    code = f"trimws(capture.output(print(caret::confusionMatrix({table}, mode = '{mode}'))), 'right')"
    return "\n".join(session.run(code, counts=counts.ravel("F"), l=np.array(names))).rstrip()


def ours(seed):
    counts, names, mode = _table(seed)
    table = pd.DataFrame(counts, pd.Index(names, name="Prediction"), pd.Index(names, name="Reference"))
    return repr(r.confusionMatrix(table, mode=mode))
