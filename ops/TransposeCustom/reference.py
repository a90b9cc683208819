"""What TransposeCustom computes."""

import numpy as np
from numpy.typing import NDArray


def transpose(x: NDArray[np.generic], perm: list[int]) -> NDArray[np.generic]:
    return x.transpose(perm or None)
