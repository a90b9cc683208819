"""Builds, runs, tests, profiles and writes Ascend C operators. Each call runs the `foothill` command."""

from foothill._commands import build, fuse, graph, profile, run, test
from foothill._toolkit import toolkit_root
from foothill.results import (
    Advice,
    Error,
    Failure,
    Finding,
    GraphRun,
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
    "graph",
    "profile",
    "run",
    "test",
    "toolkit_root",
    "Advice",
    "Failure",
    "Finding",
    "GraphRun",
    "OperatorTest",
    "Profile",
    "Run",
    "TestReport",
    "Error",
    "OperatorError",
    "UsageError",
]
