"""InferSent's encoder: a bidirectional LSTM, and each unit's maximum over the sentence.

It has the weights and the results of `torch.nn.LSTM`, which the tests hold it to. It takes the
steps itself because the word vectors are fixed: a word's part of the gates is worked out once in a
batch however often the word occurs, and nothing is spent on padding. That is most of the work.
"""

from typing import Any

import torch
from torch import Tensor, nn

aten = torch.ops.aten


class BiLstmMax(nn.Module):
    def __init__(self, width: int, units: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(width, units)
        self.leftward = nn.LSTM(width, units)

    def forward(self, table: Tensor, ids: Tensor, lengths: Tensor) -> Tensor:
        """`ids` has a padded row for each sentence, and `lengths` is a column."""
        lengths, order = lengths.squeeze(1).sort(descending=True, stable=True)
        words, ids = torch.unique(ids[order], return_inverse=True)
        to_end = lengths[:, None] - 1 - torch.arange(ids.shape[1], device=ids.device)
        backwards = ids.gather(1, to_end.clamp(min=0))
        # At each step, the sentences that have not ended are the first few.
        both_ways = torch.stack([2 * ids.T, 2 * backwards.T + 1], dim=1)
        going = (to_end >= 0).sum(dim=0).tolist()
        steps = [step[:, :count].flatten() for step, count in zip(both_ways, going, strict=True)]

        bias = self._both("bias_ih_l0") + self._both("bias_hh_l0")
        from_words = nn.functional.linear(table[words], self._both("weight_ih_l0"), bias)
        recurrent = self._both("weight_hh_l0").view(2, 4 * self.rightward.hidden_size, -1)
        peaks: Tensor = _Peaks.apply(  # type: ignore[no-untyped-call]
            from_words.view(2 * len(words), -1), recurrent, steps, torch.is_grad_enabled()
        )
        return peaks.transpose(0, 1).flatten(1)[order.argsort()]

    def _both(self, name: str) -> Tensor:
        return torch.cat([getattr(self.rightward, name), getattr(self.leftward, name)])


class _Peaks(torch.autograd.Function):
    """The highest state of each unit. Tensors are by direction, then sentence, then unit."""

    @staticmethod
    def forward(
        ctx: Any, from_words: Tensor, recurrent: Tensor, steps: list[Tensor], learning: bool
    ) -> Tensor:
        units = recurrent.shape[2]
        weights = recurrent.mT.contiguous()
        state = cell = from_words.new_zeros(2, len(steps[0]) // 2, units)
        peaks = torch.full_like(state, -torch.inf)
        ctx.trail = []
        for step in steps:
            count = len(step) // 2
            state_before, cell_before = state[:, :count], cell[:, :count]
            gates = from_words.index_select(0, step).view(2, count, -1)
            gates.baddbmm_(state_before, weights)
            new = gates[:, :, 2 * units : 3 * units].contiguous().tanh_()
            input_gate, forget_gate, _, output_gate = gates.sigmoid_().chunk(4, dim=2)
            cell = (forget_gate * cell_before).addcmul_(input_gate, new)
            squashed = cell.tanh()
            state = output_gate * squashed
            so_far = peaks[:, :count]
            if learning:
                # 1 where this step sets a new peak, and else 0.
                higher = torch.gt(state, so_far, out=torch.empty_like(state))
                ctx.trail.append((step, state_before, cell_before, gates, new, squashed, higher))
            torch.maximum(so_far, state, out=so_far)
        ctx.save_for_backward(from_words, recurrent)
        return peaks

    @staticmethod
    def backward(ctx: Any, *by_results: Tensor) -> tuple[Tensor, Tensor, None, None]:
        """Each `by_x` is the gradient of the loss by x."""
        from_words, recurrent = ctx.saved_tensors
        by_peaks = by_results[0].clone(memory_format=torch.contiguous_format)
        by_words, by_recurrent = torch.zeros_like(from_words), torch.zeros_like(recurrent)
        by_states, by_cells = torch.zeros_like(by_peaks), torch.zeros_like(by_peaks)
        for step, state_before, cell_before, gates, new, squashed, higher in ctx.trail[::-1]:
            count = len(step) // 2
            input_gate, forget_gate, _, output_gate = gates.chunk(4, dim=2)
            # The last step that set a peak takes all of its gradient.
            by_state = by_peaks[:, :count] * higher
            by_peaks[:, :count].sub_(by_state)
            by_state += by_states[:, :count]
            by_cell = by_cells[:, :count].add_(aten.tanh_backward(by_state * output_gate, squashed))

            by_gates = torch.empty_like(gates)
            by_input, by_forget, by_new, by_output = by_gates.chunk(4, dim=2)
            torch.mul(by_cell, new, out=by_input)
            torch.mul(by_cell, cell_before, out=by_forget)
            torch.mul(by_state, squashed, out=by_output)
            aten.sigmoid_backward(by_gates, gates, grad_input=by_gates)
            aten.tanh_backward(by_cell * input_gate, new, grad_input=by_new)

            by_cell.mul_(forget_gate)
            by_states[:, :count] = by_gates @ recurrent
            by_recurrent.baddbmm_(by_gates.mT, state_before)
            by_words.index_add_(0, step, by_gates.flatten(0, 1))
        return by_words, by_recurrent, None, None
