"""On any accelerator, PyTorch's LSTM and GRU call fused cells for which it has no CPU kernel."""

from typing import Optional

import torch
from torch import Tensor

_library = torch.library.Library("aten", "IMPL")


def _biased(gates: Tensor, bias: Optional[Tensor]) -> Tensor:
    return gates if bias is None else gates + bias


def _lstm_cell(
    given: Tensor,
    hidden: Tensor,
    cell: Tensor,
    given_bias: Optional[Tensor] = None,
    hidden_bias: Optional[Tensor] = None,
) -> tuple[Tensor, Tensor, Tensor]:
    gates = _biased(given, given_bias) + _biased(hidden, hidden_bias)
    admit, keep, candidate, emit = gates.chunk(4, 1)
    cell = keep.sigmoid() * cell + admit.sigmoid() * candidate.tanh()
    return emit.sigmoid() * cell.tanh(), cell, gates


def _gru_cell(
    given: Tensor,
    hidden: Tensor,
    state: Tensor,
    given_bias: Optional[Tensor] = None,
    hidden_bias: Optional[Tensor] = None,
) -> tuple[Tensor, Tensor]:
    given_reset, given_keep, given_new = _biased(given, given_bias).chunk(3, 1)
    hidden_reset, hidden_keep, hidden_new = _biased(hidden, hidden_bias).chunk(3, 1)
    candidate = (given_new + (given_reset + hidden_reset).sigmoid() * hidden_new).tanh()
    return candidate + (given_keep + hidden_keep).sigmoid() * (state - candidate), candidate


def register_cells() -> None:
    """Above autograd too, which then follows their steps."""
    for key in ("PrivateUse1", "AutogradPrivateUse1"):
        _library.impl("_thnn_fused_lstm_cell", _lstm_cell, key)
        _library.impl("_thnn_fused_gru_cell", _gru_cell, key)
