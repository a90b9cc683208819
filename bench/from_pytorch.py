"""ops/SquareDiff called from PyTorch, beside PyTorch's own CPU kernels. It runs with the toolkit sourced."""

import os
import shutil
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import torch

import foothill


def compare(name: str, ours: Callable[[], object], reference: Callable[[], object], calls: int, target: float) -> None:
    rounds = [[timeit.timeit(each, number=calls) / calls * 1e6 for each in (ours, reference)] for _ in range(25)]
    best, best_reference = (min(times) for times in zip(*rounds))
    ratio = best / best_reference
    print(
        f"  {name:<34} {best:>8.1f} us  reference {best_reference:>8.1f} us  ratio {ratio:>5.2f}"
        f"  target {target:.2f}  {'met' if ratio <= target else 'MISSED'}"
    )


def measure() -> None:
    import torch_npu

    square_diff = torch_npu.npu_square_diff
    print(f"SquareDiff from PyTorch {torch.__version__}: float32, level fast, {torch.get_num_threads()} threads.")
    x, y, total, difference, z = (torch.randn(1 << 25) for _ in range(5))
    on_npu = x.npu(), y.npu()

    def three_calls() -> torch.Tensor:
        return torch.mul(torch.add(x, y, out=total), torch.sub(x, y, out=difference), out=z)

    torch.testing.assert_close(square_diff(*on_npu).cpu(), three_calls(), rtol=0, atol=0)
    compare("2^25 elements; three calls, out=", lambda: square_diff(*on_npu), three_calls, 1, 1 / 1.5)
    small_x, small_y = torch.randn(64), torch.randn(64)
    npu_x, npu_y = small_x.npu(), small_y.npu()
    compare("64 elements; torch.add", lambda: square_diff(npu_x, npu_y), lambda: torch.add(small_x, small_y), 2000, 10)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        project = shutil.copytree(Path(__file__).resolve().parents[1] / "ops/SquareDiff", f"{scratch}/op")
        subprocess.run([foothill.build(project, soc="Ascend910B1"), "--quiet", f"--install-path={scratch}"], check=True)
        os.environ.update(ASCEND_CUSTOM_OPP_PATH=f"{scratch}/vendors/customize", FOOTHILL_CHECK="fast")
        measure()
