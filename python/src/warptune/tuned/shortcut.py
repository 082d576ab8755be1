"""Repeats a call on PyTorch's tensors at the least cost to the host. It explains nothing: the full path does that."""

from collections.abc import Callable, Sequence
from typing import Any

from .formula import Names
from .plan import Plan

# Takes the arrays, the named values and the stream, and says whether it made the call.
Shortcut = Callable[[Sequence[Any], Names, int | None], bool]


def for_tensors(plan: Plan, accepted: Sequence[Any], current_stream: Callable[[], int]) -> Shortcut:
    """For tensors that are like these, which the plan has just accepted."""
    expected = [
        (slot, tensor.dtype, each.length, each.alignment)
        for slot, (tensor, each) in enumerate(zip(accepted, plan.arrays, strict=True))
    ]
    count, device = len(expected), plan.device.ordinal
    # A memoryview stores an integer in half the time that ctypes takes.
    addresses = memoryview(plan.binding.addresses).cast("B").cast("Q")
    refresh = plan.binding.refresh if plan.binding.varies else None
    start, launch_stream, one_launch = plan.calls[0].start, plan.calls[0].stream, plan.one_launch

    def call(tensors: Sequence[Any], named: Names, stream: int | None) -> bool:
        if len(tensors) != count:
            return False
        try:
            for slot, dtype, length, alignment in expected:
                tensor = tensors[slot]
                address = addresses[slot] = tensor.data_ptr()
                if (
                    tensor.dtype is not dtype
                    or tensor.numel() != length
                    or tensor.get_device() != device
                    or address % alignment
                    or not tensor.is_contiguous()
                ):
                    return False
        except (AttributeError, RuntimeError):
            return False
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
