"""A binary once it is loaded: a cubin whose kernels are launched, or a library whose functions are called."""

import ctypes
import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from ..errors import Error, MachineError
from . import driver
from .device import open_library
from .launches import Extent, Launch

# Of CUfunction_attribute, and of CUlaunchAttributeID.
_MAX_DYNAMIC_SHARED_BYTES, _CARVEOUT, _NON_PORTABLE_CLUSTER = 8, 9, 14
_COOPERATIVE, _CLUSTER_DIMENSION = 2, 4
_PORTABLE_CLUSTER = 8


@dataclass
class Call:
    """A function with its arguments in place. `start` gives something true if it fails, which `failure` explains.

    `stream.value` is where it takes its stream from.
    """

    start: Callable[[], Any]
    stream: ctypes.c_uint64
    failure: Callable[[Any], Error]


class Module(Protocol):
    def address_of(self, symbol: str) -> int: ...

    def prepare(self, entry: str, launch: Launch) -> int:
        """Readies the function for this launch, and gives its blocks_per_sm."""

    def bind(self, entry: str, launch: Launch, grid: Extent, words: int, parameters: list[int]) -> Call:
        """`words` is the address of all the arguments, and `parameters` has the address of each."""


class Cubin:
    def __init__(self, image: bytes) -> None:
        # The driver may read the image again when it first needs a kernel.
        self._image = image
        self._module = driver.handle("cuModuleLoadData", image)

    def address_of(self, symbol: str) -> int:
        return driver.handle("cuModuleGetGlobal_v2", None, self._module, symbol.encode())

    def prepare(self, entry: str, launch: Launch) -> int:
        function = self._function(entry)
        if launch.shared_bytes > driver.integer("cuFuncGetAttribute", _MAX_DYNAMIC_SHARED_BYTES, function):
            driver.call("cuFuncSetAttribute", function, _MAX_DYNAMIC_SHARED_BYTES, launch.shared_bytes)
        if launch.carveout >= 0:
            driver.call("cuFuncSetAttribute", function, _CARVEOUT, launch.carveout)
        if math.prod(launch.cluster) > _PORTABLE_CLUSTER:
            driver.call("cuFuncSetAttribute", function, _NON_PORTABLE_CLUSTER, 1)
        threads = math.prod(launch.block)
        return driver.integer("cuOccupancyMaxActiveBlocksPerMultiprocessor", function, threads, launch.shared_bytes)

    def bind(self, entry: str, launch: Launch, grid: Extent, words: int, parameters: list[int]) -> Call:
        wanted = [driver.LaunchAttribute(_COOPERATIVE, 0, (1,))] if launch.cooperative else []
        if launch.cluster != (1, 1, 1):
            wanted.append(driver.LaunchAttribute(_CLUSTER_DIMENSION, 0, launch.cluster))
        attributes = (driver.LaunchAttribute * len(wanted))(*wanted) if wanted else None
        config = driver.LaunchConfig(grid, launch.block, launch.shared_bytes, 0, attributes, len(wanted))
        pointers = (ctypes.c_void_p * len(parameters))(*parameters) if parameters else None
        # Objects from byref and from_param need no conversion in a call.
        start = functools.partial(
            driver.function("cuLaunchKernelEx"),
            ctypes.byref(config),
            ctypes.c_void_p.from_param(self._function(entry)),
            ctypes.byref(pointers) if pointers else None,
            None,
        )
        what = f"{launch.step.function} cannot be launched with the grid {grid} and the block {launch.block}"
        stream = ctypes.c_uint64.from_buffer(config, driver.LaunchConfig.stream.offset)
        return Call(start, stream, functools.partial(driver.failure, what))

    def _function(self, entry: str) -> int:
        return driver.handle("cuModuleGetFunction", self._module, entry.encode())


class Library:
    """C functions, or CUDA's host functions. The engine gave each an entry that takes its arguments as words."""

    def __init__(self, image: bytes, host: bool) -> None:
        self._library = open_library(image)
        self._host = host

    def address_of(self, symbol: str) -> int:
        return ctypes.addressof(ctypes.c_char.in_dll(self._library, symbol))

    def prepare(self, entry: str, launch: Launch) -> int:
        return 1

    def bind(self, entry: str, launch: Launch, grid: Extent, words: int, parameters: list[int]) -> Call:
        function = self._library[entry]
        function.restype = ctypes.c_char_p if self._host else None
        stream = ctypes.c_uint64()
        start = functools.partial(function, ctypes.c_void_p(words), *[stream] * self._host)
        return Call(
            start, stream, lambda cause: MachineError(f"{launch.step.function} {cause.decode(errors='replace')}")
        )
