"""Runs a workload once in PyTorch or NumPy for each line "LIBRARY WORKLOAD TYPE ROWS COLUMNS" on descriptor 3."""

import functools
import socket
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import torch


def numpy_softmax(x: Any, z: Any) -> None:
    np.exp(np.subtract(x, x.max(-1, keepdims=True), out=z), out=z)
    np.divide(z, z.sum(-1, keepdims=True), out=z)


@functools.lru_cache(maxsize=1)
def workloads(dtype: str, rows: int, columns: int) -> dict[str, Callable[[], object]]:
    """No result is allocated while it is timed, as none of ours is."""
    tensors = [(torch.rand(rows, columns) * 2 - 1).to(getattr(torch, dtype)) for _ in range(4)]
    x, y, z, spare = tensors
    a, b, c, other = (tensor.numpy() for tensor in tensors)
    sums, turned = z.view(-1)[:rows], z.view(columns, rows)
    return {
        "torch Add": lambda: torch.add(x, y, out=z),
        "numpy Add": lambda: np.add(a, b, out=c),
        "torch SquareDiff": lambda: torch.mul(torch.add(x, y, out=z), torch.sub(x, y, out=spare), out=z),
        "numpy SquareDiff": lambda: np.multiply(np.add(a, b, out=c), np.subtract(a, b, out=other), out=c),
        "torch Sigmoid": lambda: torch.sigmoid(x, out=z),
        "numpy Sigmoid": lambda: np.reciprocal(np.add(np.exp(np.negative(a, out=c), out=c), 1, out=c), out=c),
        "torch Softmax": lambda: torch.softmax(x, -1, out=z),
        "numpy Softmax": lambda: numpy_softmax(a, c),
        "torch RowSum": lambda: torch.sum(x, -1, out=sums),
        "numpy RowSum": lambda: np.sum(a, -1, out=sums.numpy()),
        "torch Transpose": lambda: turned.copy_(x.T),
        "numpy Transpose": lambda: np.copyto(turned.numpy(), a.T),
        "torch Matmul": lambda: torch.matmul(x, y, out=z),
        "numpy Matmul": lambda: np.matmul(a, b, out=c),
    }


if __name__ == "__main__":
    torch.set_num_threads(int(sys.argv[1]))
    with socket.socket(fileno=3).makefile("rw") as channel:
        print(f"PyTorch {torch.__version__} and NumPy {np.__version__}", file=channel, flush=True)
        for line in channel:
            library, workload, dtype, rows, columns = line.split()
            workloads(dtype, int(rows), int(columns))[f"{library} {workload}"]()
            print(file=channel, flush=True)
