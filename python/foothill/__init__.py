"""Builds, runs, tests, profiles and writes Ascend C operators. Each call runs the `foothill` command."""

from foothill._commands import build, fuse, profile, run, test
from foothill._toolkit import toolkit_root
from foothill.results import (
    Advice,
    Error,
    Failure,
    Finding,
    OperatorError,
    OperatorTest,
    Profile,
    Run,
    TestReport,
    UsageError,
)

__all__ = [
    "build",
    "fuse",
    "profile",
    "run",
    "test",
    "toolkit_root",
    "Advice",
    "Failure",
    "Finding",
    "OperatorTest",
    "Profile",
    "Run",
    "TestReport",
    "Error",
    "OperatorError",
    "UsageError",
]
