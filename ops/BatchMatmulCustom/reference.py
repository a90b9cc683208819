"""What BatchMatmulCustom computes."""

import numpy as np
from numpy.typing import NDArray


def batch_matmul(
    a: NDArray[np.float64], b: NDArray[np.float64], transpose_a: bool, transpose_b: bool
) -> NDArray[np.float64]:
    return (a.swapaxes(-1, -2) if transpose_a else a) @ (b.swapaxes(-1, -2) if transpose_b else b)
