"""import-linter holds Python's imports to the layers in pyproject.toml. It cannot see Cython's, so this does."""

import re
import tomllib
from pathlib import Path

import pyc50

ENGINE = Path(pyc50.__file__).parent / "_engine"
_, CONTRACT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["tool"]["importlinter"][
    "contracts"
]
DEPTH = {name: depth for depth, line in enumerate(CONTRACT["layers"]) for name in line.split(" | ")}


def test_a_kernel_cimports_only_from_its_own_folder_and_the_layers_below():
    imports = {
        (path.relative_to(ENGINE).parts[0].partition(".")[0], imported)
        for pattern in ("*.py", "*.pxd")
        for path in ENGINE.rglob(pattern)
        for imported in re.findall(r"^from \S*pyc50\._engine\.(\w+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    }
    assert ("grow", "split") in imports
    assert [(user, used) for user, used in imports if user != used and DEPTH[used] <= DEPTH[user]] == []
