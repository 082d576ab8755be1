"""The CUDA driver through ctypes. Names and numbers are those of cuda.h."""

import ctypes
import functools
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

from ..errors import MachineError

_POINTER_DEVICE_ORDINAL = 9
# Every function gives a CUresult. A handle, and an address on the device, are passed as pointers.
_P = c_void_p
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "cuInit": (c_uint,),
    "cuDeviceGet": (_P, c_int),
    "cuDeviceGetAttribute": (_P, c_int, c_int),
    "cuDevicePrimaryCtxRetain": (_P, c_int),
    "cuCtxGetCurrent": (_P,),
    "cuCtxGetDevice": (_P,),
    "cuCtxPushCurrent_v2": (_P,),
    "cuCtxPopCurrent_v2": (_P,),
    "cuThreadExchangeStreamCaptureMode": (_P,),
    "cuPointerGetAttribute": (_P, c_int, _P),
    "cuModuleLoadData": (_P, c_char_p),
    "cuModuleGetFunction": (_P, _P, c_char_p),
    "cuModuleGetGlobal_v2": (_P, _P, _P, c_char_p),
    "cuFuncGetAttribute": (_P, c_int, _P),
    "cuFuncSetAttribute": (_P, c_int, c_int),
    "cuOccupancyMaxActiveBlocksPerMultiprocessor": (_P, _P, c_int, c_size_t),
    "cuStreamCreate": (_P, c_uint),
    "cuStreamSynchronize": (_P,),
    "cuMemAlloc_v2": (_P, c_size_t),
    "cuMemPoolCreate": (_P, _P),
    "cuMemPoolSetAttribute": (_P, c_int, _P),
    "cuMemAllocFromPoolAsync": (_P, c_size_t, _P, _P),
    "cuMemFreeAsync": (_P, _P),
    "cuMemcpyHtoDAsync_v2": (_P, c_char_p, c_size_t, _P),
    "cuMemcpyDtoDAsync_v2": (_P, _P, c_size_t, _P),
    "cuMemsetD8Async": (_P, ctypes.c_ubyte, c_size_t, _P),
    "cuMemsetD16Async": (_P, ctypes.c_ushort, c_size_t, _P),
    "cuMemsetD32Async": (_P, c_uint, c_size_t, _P),
    "cuMemsetD2D32Async": (_P, c_size_t, c_uint, c_size_t, c_size_t, _P),
    "cuTensorMapEncodeTiled": (_P, c_int, c_uint, _P, _P, _P, _P, _P, c_int, c_int, c_int, c_int),
    "cuTexObjectCreate": (_P, c_char_p, c_char_p, _P),
}


class LaunchAttribute(ctypes.Structure):
    """A CUlaunchAttribute, whose value is a union of 64 bytes."""

    _fields_ = (("id", c_int), ("padding", c_int), ("value", c_uint * 16))


class LaunchConfig(ctypes.Structure):
    """A CUlaunchConfig."""

    _fields_ = (
        ("grid", c_uint * 3),
        ("block", c_uint * 3),
        ("shared_bytes", c_uint),
        ("stream", c_uint64),
        ("attributes", ctypes.POINTER(LaunchAttribute)),
        ("attribute_count", c_uint),
    )


@functools.cache
def library() -> ctypes.CDLL:
    try:
        cuda = ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        raise MachineError(f"a CUDA kernel needs NVIDIA's driver: {error}") from None
    if status := cuda.cuInit(0):
        raise MachineError(f"NVIDIA's driver finds no GPU that it can use: cuInit gave the error {status}")
    return cuda


@functools.cache
def function(name: str) -> Any:
    """One that has no signature here takes only ctypes' own objects, which is the fastest way to call it."""
    try:
        found = library()[name]
    except AttributeError:
        raise MachineError(f"NVIDIA's driver lacks {name}; a tuned kernel needs one for CUDA 12 or later") from None
    if name in _SIGNATURES:
        found.argtypes = _SIGNATURES[name]
    return found


def call(name: str, *arguments: Any) -> None:
    if status := function(name)(*arguments):
        raise failure(name, status)


def handle(name: str, *arguments: Any) -> int:
    """For a function whose first parameter receives a handle or an address."""
    result = c_uint64()
    call(name, byref(result), *arguments)
    return result.value


def integer(name: str, *arguments: Any) -> int:
    """For a function whose first parameter receives an int."""
    result = c_int()
    call(name, byref(result), *arguments)
    return result.value


def failure(what: str, status: int) -> MachineError:
    name, meaning = c_char_p(), c_char_p()
    library().cuGetErrorName(status, byref(name))
    library().cuGetErrorString(status, byref(meaning))
    return MachineError(f"{what}: {(meaning.value or b'failed').decode()} ({(name.value or b'%d' % status).decode()})")


def device_of(address: int) -> int:
    return integer("cuPointerGetAttribute", _POINTER_DEVICE_ORDINAL, address)


def current_device() -> int:
    """That of this thread's context, or else the first."""
    return integer("cuCtxGetDevice") if handle("cuCtxGetCurrent") else 0
