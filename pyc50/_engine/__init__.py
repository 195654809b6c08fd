"""The C5.0 algorithm: arrays and numbers in, trees and rulesets out. It knows nothing of pandas, names or text.

Read `fit.py` first, and then `build.py`. Together they are the whole algorithm in plain Python, and they call:

    sampling, weighting   which cases to train on, and the weight that each starts with
    winnow                dropping unhelpful predictors first
    grow/                 a tree, from the tests that split/ chooses
    prune/                a smaller tree
    rules/                a ruleset from a tree
    predict/              classifying cases, and counting errors
    boost                 the weights for the next trial

core/ has the data that those steps share, and classic/ has ID3, C4.5 and the textbook pruning methods.
`draws` is no part of C5.0: it has the loops of R's `sample`, which must be compiled too.

A module that imports `cython` is a *kernel*, and is compiled. The `.pxd` file beside it declares its C types.
docs/algorithm.md is the guide.
"""

from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec

# Uncompiled, a kernel would compute in double and give other trees.
_kernel = find_spec("pyc50._engine.core.tree")
if _kernel is None or not str(_kernel.origin).endswith(tuple(EXTENSION_SUFFIXES)):
    raise ImportError(
        "pyc50's engine is not compiled for this Python. Run `python -m pip install .` in the pyc50 folder; "
        "it needs a C++ compiler."
    )
