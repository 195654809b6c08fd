"""The engine: arrays and numbers in, trees and rulesets out. It knows nothing of pandas, names or text.

Modules that import `cython` are kernels, and are compiled. docs/algorithm.md is the guide to them.
"""

from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec

# Uncompiled, a kernel would compute in double and give other trees.
_kernel = find_spec("pyc50._engine.grow")
if _kernel is None or not str(_kernel.origin).endswith(tuple(EXTENSION_SUFFIXES)):
    raise ImportError(
        "pyc50's engine is not compiled for this Python. Run `python -m pip install .` in the pyc50 folder; "
        "it needs a C++ compiler."
    )
