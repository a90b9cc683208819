"""What MatmulLeakyReluCustom computes."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def matmul_leaky_relu(a: Array, b: Array, bias: Array, slope: float) -> Array:
    c = a @ b + bias
    return np.where(c >= 0, c, c * slope)
