"""What MatmulCustom computes."""

import numpy as np
from numpy.typing import NDArray


def matmul(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
    return a @ b
