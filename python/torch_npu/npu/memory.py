"""Figures in bytes. All devices share one memory, so the `device` arguments change nothing."""

import ctypes
from typing import NamedTuple

from torch_npu import _bridge


class _Figures(NamedTuple):
    allocated: int
    reserved: int
    most_allocated: int
    most_reserved: int
    free: int
    total: int


def _figures() -> _Figures:
    values = (ctypes.c_size_t * len(_Figures._fields))()
    _bridge.library.bridge_memory(values)
    return _Figures(*values)


def memory_allocated(device: object = None) -> int:
    return _figures().allocated


def memory_reserved(device: object = None) -> int:
    return _figures().reserved


def max_memory_allocated(device: object = None) -> int:
    return _figures().most_allocated


def max_memory_reserved(device: object = None) -> int:
    return _figures().most_reserved


def mem_get_info(device: object = None) -> tuple[int, int]:
    return _figures()[-2:]


def memory_stats(device: object = None) -> dict[str, int]:
    figures = _figures()
    return {
        "allocated_bytes.all.current": figures.allocated,
        "allocated_bytes.all.peak": figures.most_allocated,
        "reserved_bytes.all.current": figures.reserved,
        "reserved_bytes.all.peak": figures.most_reserved,
    }


def reset_peak_memory_stats(device: object = None) -> None:
    _bridge.library.bridge_reset_peaks()


def empty_cache() -> None:
    _bridge.call("empty_cache")
