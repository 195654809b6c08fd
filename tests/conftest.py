import os
from pathlib import Path

import pytest
from hypothesis import settings

import pyc50
from tests.r_reference import session

os.environ.setdefault("MPLBACKEND", "Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """A compiled kernel wins over its edited source, so refuse to test a stale one."""
    config.addinivalue_line("markers", "needs_r: runs against a real R")
    config.addinivalue_line("markers", "needs_servers: runs against Spark, Node, a browser or a notebook's kernel")
    engine = Path(pyc50.__file__).parent / "_engine"
    if not (engine.parents[1] / "setup.py").exists():
        return
    built = {
        path.with_name(path.name.partition(".")[0]): path.stat().st_mtime
        for path in engine.rglob("*")
        if path.suffix in (".so", ".pyd")
    }
    stale = [kernel for kernel in built if not kernel.with_suffix(".py").exists()]
    for source in (path for path in engine.rglob("*") if path.suffix in (".py", ".pxd", ".hpp")):
        # A header that has no kernel of its own must at least be older than the latest build.
        limit = built.get(source.with_suffix(""), None if source.suffix == ".py" else max(built.values()))
        if limit is not None and source.stat().st_mtime > limit + 1:
            stale.append(source)
    if stale:
        raise pytest.UsageError(f"{stale[0]} has changed since it was compiled: run `python -m pip install .`")


def need(is_there, remedy):
    if not is_there:
        (pytest.fail if os.environ.get("PYC50_NO_SKIPS") else pytest.skip)(remedy)


def pytest_runtest_setup(item):
    if item.get_closest_marker("needs_r"):
        need(session.AVAILABLE, session.MISSING)


@pytest.fixture(autouse=True)
def _seeded():
    pyc50.r.set_seed(42, "Rejection")


@pytest.fixture
def iris():
    return pyc50.data("iris")


@pytest.fixture
def credit():
    return pyc50.data("credit_data")


@pytest.fixture
def iris_tree(iris):
    return pyc50.C5_0("Species ~ .", iris)
