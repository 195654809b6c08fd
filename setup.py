"""Compile the engine's kernels. Everything else about the package is in pyproject.toml."""

import os
import re
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ENGINE = Path("pyc50/_engine")
HEADERS = sorted(ENGINE.rglob("*.hpp"))

# Against the stable ABI, one build serves every Python from 3.11. A free-threaded Python needs its own.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")

# A fused multiply-add or any reordering of sums would give other trees than R's.
if sys.platform == "win32":
    COMPILE, LINK = ["/O2", "/fp:precise", "/std:c++17"], []
else:
    COMPILE, LINK = ["-O3", "-g0", "-ffp-contract=off", "-std=c++17", "-pthread", "-Wno-sign-compare"], ["-pthread"]


class BuildAlsoInPlace(build_ext):
    """Leave the kernels in the clone too, whose `pyc50/` shadows the installed package."""

    def run(self) -> None:
        self.parallel = os.cpu_count()
        super().run()
        # Python would import a kernel left from an earlier build, in place of a renamed or a newer one.
        current = {Path(self.get_ext_filename(kernel.name)) for kernel in self.extensions}
        for root in (Path(), Path(self.build_lib)):
            for built in (root / ENGINE).rglob("*"):
                if built.suffix in (".so", ".pyd") and built.relative_to(root) not in current:
                    built.unlink()
        if not self.inplace:
            self.copy_extensions_to_source()


kernels = [
    Extension(
        ".".join(path.with_suffix("").parts),
        [path.as_posix()],
        language="c++",
        include_dirs=sorted({header.parent.as_posix() for header in HEADERS}),
        depends=[header.as_posix() for header in HEADERS],
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if STABLE_ABI else [],
        py_limited_api=STABLE_ABI,
        extra_compile_args=COMPILE,
        extra_link_args=LINK,
    )
    for path in sorted(ENGINE.rglob("*.py"))
    if re.search(r"^import cython\b", path.read_text(encoding="utf-8"), re.MULTILINE)
]

setup(
    cmdclass={"build_ext": BuildAlsoInPlace},
    options={"bdist_wheel": {"py_limited_api": "cp311"}} if STABLE_ABI else {},
    ext_modules=cythonize(
        kernels,
        build_dir="build/cython",
        compiler_directives={
            "language_level": 3,
            "auto_pickle": False,
            "binding": False,
            "boundscheck": False,
            "cdivision": True,
            "infer_types": True,
            "wraparound": False,
        },
    ),
)
