"""Repeats a call on PyTorch's tensors at the least cost to the host. It explains nothing: the full path does that."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from .formula import Names
from .plan import Plan

# Takes the arrays, the named values and the stream, and says whether it made the call.
Shortcut = Callable[[Sequence[Any], Names, int | None], bool]


def for_tensors(plan: Plan, accepted: Sequence[Any], current_stream: Callable[[], int]) -> Shortcut:
    """For tensors that are like these, which the plan has just accepted."""
    count, device, alignment = len(accepted), plan.device.ordinal, max(each.alignment for each in plan.arrays)
    expected = [(tensor.dtype, tensor.numel()) for tensor in accepted]
    same_layout = _layout_test(accepted)
    # A memoryview stores an integer in half the time that ctypes takes.
    addresses = memoryview(plan.binding.addresses).cast("B").cast("Q")
    refresh = plan.binding.refresh if plan.binding.varies else None
    start, launch_stream, one_launch = plan.calls[0].start, plan.calls[0].stream, plan.one_launch

    def fit(tensors: Sequence[Any]) -> bool:
        try:
            for tensor, (dtype, length) in zip(tensors, expected, strict=False):
                if tensor.dtype is not dtype or tensor.numel() != length:
                    return False
                if tensor.get_device() != device or not tensor.is_contiguous():
                    return False
        except (AttributeError, RuntimeError):
            return False
        return True

    def call(tensors: Sequence[Any], named: Names, stream: int | None) -> bool:
        if len(tensors) != count or not (same_layout(*tensors) or fit(tensors)):
            return False
        slot = 0
        for tensor in tensors:
            address = addresses[slot] = tensor.data_ptr()
            if address % alignment:
                return False
            slot += 1  # noqa: SIM113 - enumerate costs more
        if stream is None:
            stream = current_stream()
        if one_launch:
            if refresh:
                refresh(named)
            launch_stream.value = stream
            # The driver launches nothing if another context is current. Asking it first would slow every call.
            if not start():
                return True
        plan.run(named, stream)
        return True

    return call


def _layout_test(accepted: Sequence[Any]) -> Callable[..., bool]:
    """Tests in one native call whether tensors have the types, devices, shapes and strides of these.

    It is the guard that torch.compile uses, which is not public. Where it is missing, or says no, each tensor is asked.
    """
    torch = sys.modules["torch"]
    try:
        # A subclass may answer otherwise than what the guard reads.
        if all(type(tensor) in (torch.Tensor, torch.nn.Parameter) for tensor in accepted):
            guards = torch._C._dynamo.guards.TensorGuards(*accepted, dynamic_dims_sizes=None, dynamic_dims_strides=None)
            test: Callable[..., bool] = guards.check
            if test(*accepted):
                return test
    except (AttributeError, RuntimeError, TypeError):
        pass
    return lambda *tensors: False
