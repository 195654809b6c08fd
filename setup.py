"""Compile the engine's kernels. Everything else about the package is in pyproject.toml."""

import os
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ENGINE = Path("pyc50/_engine")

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
        if not self.inplace:
            self.copy_extensions_to_source()
        # Python would prefer a kernel that was built for its version alone, however old.
        for kernel in self.extensions if STABLE_ABI else ():
            source = Path(*kernel.name.split("."))
            for outdated in source.parent.glob(f"{source.name}.cp*"):
                outdated.unlink()


kernels = [
    Extension(
        f"pyc50._engine.{path.stem}",
        [path.as_posix()],
        language="c++",
        include_dirs=[ENGINE.as_posix()],
        depends=[header.as_posix() for header in ENGINE.glob("*.hpp")],
        define_macros=[("Py_LIMITED_API", "0x030B0000")] if STABLE_ABI else [],
        py_limited_api=STABLE_ABI,
        extra_compile_args=COMPILE,
        extra_link_args=LINK,
    )
    for path in sorted(ENGINE.glob("*.py"))
    if "\nimport cython\n" in path.read_text(encoding="utf-8")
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
