"""Builds the toolkit into the wheel. FOOTHILL_TOOLKIT names one that is built already."""

import hashlib
import os
import re
import subprocess
import sysconfig
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

SCRATCH = Path("build/wheel")


def built_toolkit() -> str:
    if prebuilt := os.environ.get("FOOTHILL_TOOLKIT"):
        return prebuilt
    # As for any `make`, this installs the packages that are missing, or says which they are.
    subprocess.run(["make", "toolkit"], check=True)
    return "build/toolkit"


class BuildWithToolkit(build_py):
    def run(self) -> None:
        super().run()
        package = Path(self.build_lib) / "foothill"
        for earlier in package.glob("toolkit-*.tar"):
            earlier.unlink()
        command = ["tar", "--exclude=./opp", "--exclude=__pycache__", "-C", built_toolkit(), "-cf", "-", "."]
        archive = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
        (package / f"toolkit-{hashlib.sha256(archive).hexdigest()[:16]}.tar").write_bytes(archive)


class WheelForAnyPython(bdist_wheel):
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", sysconfig.get_platform().replace("-", "_")


class WithBinaries(Distribution):
    def has_ext_modules(self) -> bool:
        return True


SCRATCH.mkdir(parents=True, exist_ok=True)
setup(
    version=re.findall(r"Foothill VERSION (\S+)", Path("CMakeLists.txt").read_text())[0],
    distclass=WithBinaries,
    cmdclass={"build_py": BuildWithToolkit, "bdist_wheel": WheelForAnyPython},
    options={"build": {"build_base": str(SCRATCH)}, "egg_info": {"egg_base": str(SCRATCH)}},
)
