"""Tensor maps and textures. Each is checked once, and then made for the address that a call gives."""

import ctypes
import functools
import math
import struct
from collections.abc import Callable

from ..errors import InputError
from . import driver
from .elements import WIDTHS
from .formula import Formula, Names
from .gpu import Gpu
from .manifest import Argument

Descriptor = Callable[[int], bytes]

_MAP_BYTES = 128
_MAP_ALIGNMENT = 16
# As in CUtensorMapDataType. FP8 and the small signed integers go as unsigned integers of their width.
_MAP_TYPES = ("uint8", "uint16", "uint32", "int32", "uint64", "int64", "float16", "float32", "float64", "bfloat16")
# As in CUarray_format and CUaddress_mode.
_FORMATS = {"uint8": 1, "uint16": 2, "uint32": 3, "int8": 8, "int16": 9, "int32": 10, "float16": 16, "float32": 32}
_EDGES = ("wrap", "clamp", "mirror", "border")
# A CUDA_RESOURCE_DESC of linear memory, and a CUDA_TEXTURE_DESC.
_RESOURCE = struct.Struct("<QQIIQ112x")
_SAMPLING = struct.Struct("<5I84x")
_LINEAR_RESOURCE = 2


def tensor_map(gpu: Gpu, argument: Argument, names: Names, held_bytes: int) -> Descriptor:
    """The driver checks the rest, but cannot know where the array ends."""
    width = WIDTHS[argument.type]
    shape = [extent.whole(names, 1, 2**32) for extent in argument.shape]
    rank = len(shape)
    dense = [math.prod(shape[axis:]) for axis in range(1, rank)]
    strides = [stride.whole(names, 1, 2**40) for stride in argument.strides] or dense
    if shape[-1] + sum((shape[axis] - 1) * stride for axis, stride in enumerate(strides)) > held_bytes // width:
        raise InputError(f"{argument.name} has the shape {shape}, which reaches beyond the end of {argument.of}")
    if any(stride * width % _MAP_ALIGNMENT for stride in strides):
        raise InputError(f"{argument.name} has the strides {strides}, and each must be a multiple of 16 bytes")
    kind = _MAP_TYPES.index(argument.type if argument.type in _MAP_TYPES else f"uint{8 * width}")
    layout = (
        (ctypes.c_uint64 * rank)(*reversed(shape)),
        (ctypes.c_uint64 * rank)(*(stride * width for stride in reversed(strides))),
        (ctypes.c_uint32 * rank)(*(extent.whole(names, 1, 256) for extent in reversed(argument.box))),
        (ctypes.c_uint32 * rank)(*[1] * rank),
        0,
        _place(argument.swizzle, names, (0, 32, 64, 128)),
        _place(argument.promotion, names, (0, 64, 128, 256)),
        argument.nan_outside,
    )

    @functools.lru_cache(256)
    def encode(address: int) -> bytes:
        if address % _MAP_ALIGNMENT:
            raise InputError(f"{argument.of} must start at a multiple of 16 bytes, for the map {argument.name}")
        room = ctypes.create_string_buffer(2 * _MAP_BYTES)
        aligned = ctypes.addressof(room) + -ctypes.addressof(room) % _MAP_BYTES
        driver.call("cuTensorMapEncodeTiled", aligned, kind, rank, address, *layout)
        encoded = ctypes.string_at(aligned, _MAP_BYTES)
        return gpu.resident(encoded).to_bytes(8, "little") if argument.by_pointer else encoded

    return encode


def texture(gpu: Gpu, argument: Argument, held_bytes: int) -> Descriptor:
    as_integers = not argument.reads_floats and not argument.type.startswith("float")
    edge = _EDGES.index(argument.edge)
    sampling = _SAMPLING.pack(edge, edge, edge, argument.interpolates, as_integers | argument.normalized << 1)

    def create(address: int) -> bytes:
        if address % gpu.texture_alignment:
            raise InputError(
                f"{argument.of} must start at a multiple of {gpu.texture_alignment} bytes, for the texture {argument.name}"
            )
        resource = _RESOURCE.pack(_LINEAR_RESOURCE, address, _FORMATS[argument.type], argument.lanes, held_bytes)
        return gpu.texture(resource, sampling).to_bytes(8, "little")

    return create


def _place(formula: Formula | None, names: Names, allowed: tuple[int, ...]) -> int:
    """The driver's enum counts the allowed values."""
    if formula is None:
        return 0
    if (value := formula.value(names)) not in allowed:
        raise InputError(f"'{formula.text}' is {value}, but must be one of {allowed}")
    return allowed.index(value)
