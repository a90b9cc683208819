"""The workers of multiprocessing end with os._exit, which passes over the handler that turns errors into a status."""

import os
from typing import NoReturn

from torch_npu import _bridge


def cover_forked_workers() -> None:
    exit_at_once = os._exit

    def exit_with_errors(status: int) -> NoReturn:
        exit_at_once(_bridge.runtime.foothill_exit_status(status))

    os._exit = exit_with_errors
