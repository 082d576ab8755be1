"""Finds where a caller's arrays lie, and which stream is current, without importing any library of arrays."""

import functools
import math
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from ..arrays import type_name
from ..errors import InputError
from . import driver

CPU = -1
_KINDS = {"i": "int", "u": "uint", "b": "uint", "f": "float"}


class Operand(NamedTuple):
    address: int
    type: str
    length: int
    device: int
    writable: bool = True


def place(device: int) -> str:
    return "the CPU" if device == CPU else f"cuda:{device}"


def is_torch(array: Any) -> bool:
    return "torch" in sys.modules and isinstance(array, sys.modules["torch"].Tensor)


def is_cupy(array: Any) -> bool:
    return "cupy" in sys.modules and isinstance(array, sys.modules["cupy"].ndarray)


def is_array(value: Any) -> bool:
    """A scalar of NumPy's has an array's interface too."""
    exposed = is_torch(value) or hasattr(value, "__cuda_array_interface__") or hasattr(value, "__array_interface__")
    return exposed and getattr(value, "shape", None) != ()


def describe(array: Any, what: str) -> Operand:
    """`what` names the array in a message."""
    if is_torch(array):
        if not array.is_cuda and not array.is_cpu:
            raise InputError(f"{what} is on the device {array.device}, which is neither the CPU nor a CUDA GPU")
        dense = array.layout is sys.modules["torch"].strided and array.is_contiguous()
        operand = Operand(array.data_ptr() if dense else 0, _name(array.dtype), array.numel(), array.get_device())
    elif is_cupy(array):
        dense = array.flags.c_contiguous
        operand = Operand(array.data.ptr, _name(array.dtype), array.size, array.device.id)
    elif interface := getattr(array, "__cuda_array_interface__", None):
        dense, operand = _from_interface(array, interface, driver.device_of(interface["data"][0]))
    elif interface := getattr(array, "__array_interface__", None):
        dense, operand = _from_interface(array, interface, CPU)
    else:
        raise InputError(f"{what} is a {type(array).__name__}, and no array of NumPy, PyTorch or CuPy")
    if not dense:
        raise InputError(f"{what} is not contiguous in row-major order; pass a copy that is")
    return operand


def current_stream(array: Any, device: int) -> Callable[[], int]:
    """Gives the function that tells the current stream of this array's library."""
    if is_torch(array):
        torch = sys.modules["torch"]
        # The public call makes a Stream object, which takes as long as a launch.
        raw = getattr(torch._C, "_cuda_getCurrentRawStream", None)
        return functools.partial(raw, device) if raw else lambda: torch.cuda.current_stream(device).cuda_stream
    if is_cupy(array):
        current = sys.modules["cupy"].cuda.get_current_stream
        return lambda: current(device).ptr
    return lambda: getattr(array, "__cuda_array_interface__", {}).get("stream") or 0


def stream_handle(stream: Any) -> int:
    if hasattr(stream, "cuda_stream"):
        stream = stream.cuda_stream
    elif hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    elif hasattr(stream, "ptr"):
        stream = stream.ptr
    if not isinstance(stream, int) or stream < 0:
        raise InputError(f"stream is a stream of PyTorch or CuPy, or a CUstream as an integer, and not {stream!r}")
    return stream


@functools.cache
def _name(dtype: Any) -> str:
    return type_name(str(dtype))


def _from_interface(array: Any, interface: dict[str, Any], device: int) -> tuple[bool, Operand]:
    shape, strides, code = interface["shape"], interface.get("strides"), interface["typestr"]
    width = int(code[2:]) if code[2:].isdigit() else 0
    dense = strides is None or all(
        extent == 1 or strides[axis] == width * math.prod(shape[axis + 1 :]) for axis, extent in enumerate(shape)
    )
    if hasattr(array, "dtype"):
        name = _name(array.dtype)
    else:
        name = f"{_KINDS[code[1]]}{8 * width}" if code[1] in _KINDS and code[0] != ">" else code
    address, read_only = interface["data"]
    return dense, Operand(address, name, math.prod(shape), device, not read_only)
