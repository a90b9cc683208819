"""The base class that operator projects' tests derive from."""

import unittest
from typing import Any

import torch


class TestCase(unittest.TestCase):
    def assertRtolEqual(self, x: Any, y: Any, prec: float = 1e-4, prec16: float = 1e-3) -> None:
        """Each element may be off by the precision, either absolutely or relatively."""
        first, second = (torch.as_tensor(each).detach().cpu() for each in (x, y))
        tolerance = prec16 if first.dtype in (torch.float16, torch.bfloat16) else prec
        torch.testing.assert_close(first, second, rtol=tolerance, atol=tolerance, equal_nan=True)


def run_tests() -> None:
    unittest.main()
