"""What a plan needs of the CPU or of a GPU, and the CPU's way to give it."""

import contextlib
import ctypes
import os
import platform
import tempfile
from collections.abc import Hashable
from typing import Protocol

from ..errors import MachineError

_SCRATCH_ALIGNMENT = 4096


class Device(Protocol):
    """Work is queued on a stream where there is one. No method waits for that stream."""

    ordinal: int
    arch: str
    multiprocessors: int

    def enter(self) -> bool:
        """Makes the device current. If that is a change, it gives true, and `leave` must follow."""

    def leave(self) -> None: ...

    def preparing(self) -> contextlib.AbstractContextManager[None]:
        """Surrounds the loading of code and data, which must be possible while a graph is being captured."""

    def allocate(self, size: int, stream: int) -> int: ...

    def free(self, address: int, stream: int) -> None: ...

    def fill(self, address: int, element: bytes, length: int, stream: int) -> None: ...

    def copy(self, to: int, source: int, size: int, stream: int) -> None: ...

    def write(self, address: int, content: bytes) -> None:
        """Is complete when it returns. Only while preparing."""

    def resident(self, content: bytes) -> int:
        """The address of a copy that lasts as long as the process, since a graph may refer to it."""


class Cpu:
    ordinal = -1
    arch = platform.machine()

    def __init__(self) -> None:
        self._buffers: dict[Hashable, ctypes.Array[ctypes.c_char]] = {}
        self.multiprocessors = len(os.sched_getaffinity(0))

    def enter(self) -> bool:
        return False

    def leave(self) -> None:
        pass

    def preparing(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def allocate(self, size: int, stream: int) -> int:
        buffer = ctypes.create_string_buffer(size + _SCRATCH_ALIGNMENT)
        address = ctypes.addressof(buffer) + -ctypes.addressof(buffer) % _SCRATCH_ALIGNMENT
        self._buffers[address] = buffer
        return address

    def free(self, address: int, stream: int) -> None:
        del self._buffers[address]

    def fill(self, address: int, element: bytes, length: int, stream: int) -> None:
        self.write(address, element * length)

    def copy(self, to: int, source: int, size: int, stream: int) -> None:
        ctypes.memmove(to, source, size)

    def write(self, address: int, content: bytes) -> None:
        ctypes.memmove(address, content, len(content))

    def resident(self, content: bytes) -> int:
        return ctypes.addressof(self._buffers.setdefault(content, ctypes.create_string_buffer(content)))


def open_library(image: bytes) -> ctypes.CDLL:
    """Each call loads a copy with variables of its own."""
    with tempfile.NamedTemporaryFile(prefix="warptune-", suffix=".so") as file:
        file.write(image)
        file.flush()
        try:
            return ctypes.CDLL(file.name)
        except OSError as error:
            raise MachineError(f"the kernel's code cannot be loaded on this machine: {error}") from None
