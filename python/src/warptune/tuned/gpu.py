"""One GPU, in the primary context that PyTorch and CuPy use too."""

import contextlib
import ctypes
import functools
import struct
import threading
from collections.abc import Iterator

from . import driver

# Of CUdevice_attribute.
_TEXTURE_ALIGNMENT, _MULTIPROCESSOR_COUNT, _MAJOR, _MINOR = 14, 16, 75, 76
_CAPTURE_MODE_RELAXED = 2
_STREAM_NON_BLOCKING = 1
_POOL_RELEASE_THRESHOLD = 4
# A CUmemPoolProps: pinned memory, with no handle for export, on the device that is filled in.
_POOL_PROPERTIES = struct.Struct("<4i72x")


class Gpu:
    def __init__(self, ordinal: int) -> None:
        self.ordinal = ordinal
        device = driver.integer("cuDeviceGet", ordinal)
        major, minor, self.multiprocessors, self.texture_alignment = (
            driver.integer("cuDeviceGetAttribute", attribute, device)
            for attribute in (_MAJOR, _MINOR, _MULTIPROCESSOR_COUNT, _TEXTURE_ALIGNMENT)
        )
        self.arch = f"sm_{major}{minor}"
        self._device = device
        self._lock = threading.RLock()
        self._resident: dict[bytes, int] = {}
        self._textures: dict[bytes, int] = {}

    @functools.cached_property
    def _context(self) -> int:
        return driver.handle("cuDevicePrimaryCtxRetain", self._device)

    @functools.cached_property
    def _own_stream(self) -> int:
        return driver.handle("cuStreamCreate", _STREAM_NON_BLOCKING)

    @functools.cached_property
    def _pool(self) -> int:
        """The default pool gives its memory back at every synchronisation, which would slow the next call."""
        with self.preparing():
            pool = driver.handle("cuMemPoolCreate", _POOL_PROPERTIES.pack(1, 0, 1, self.ordinal))
            everything = ctypes.c_uint64(2**64 - 1)
            driver.call("cuMemPoolSetAttribute", pool, _POOL_RELEASE_THRESHOLD, ctypes.byref(everything))
            return pool

    def enter(self) -> bool:
        if driver.handle("cuCtxGetCurrent") == self._context:
            return False
        driver.call("cuCtxPushCurrent_v2", self._context)
        return True

    def leave(self) -> None:
        driver.handle("cuCtxPopCurrent_v2")

    @contextlib.contextmanager
    def preparing(self) -> Iterator[None]:
        # In its usual mode, a capture forbids allocations and waits, even those that have no part in it.
        mode = ctypes.c_int(_CAPTURE_MODE_RELAXED)
        with self._lock:
            entered = self.enter()
            driver.call("cuThreadExchangeStreamCaptureMode", ctypes.byref(mode))
            try:
                yield
            finally:
                driver.call("cuThreadExchangeStreamCaptureMode", ctypes.byref(mode))
                if entered:
                    self.leave()

    def allocate(self, size: int, stream: int) -> int:
        """In a capture, the memory becomes the graph's own. So no two streams or graphs ever share it."""
        return driver.handle("cuMemAllocFromPoolAsync", max(size, 1), self._pool, stream)

    def free(self, address: int, stream: int) -> None:
        driver.call("cuMemFreeAsync", address, stream)

    def fill(self, address: int, element: bytes, length: int, stream: int) -> None:
        width = len(element)
        if element == element[:1] * width:
            driver.call("cuMemsetD8Async", address, element[0], length * width, stream)
        elif width < 8:
            driver.call(f"cuMemsetD{8 * width}Async", address, int.from_bytes(element, "little"), length, stream)
        else:
            # No call sets 64 bits, so each half is a column of a table with a row for each element.
            for offset, half in zip((0, 4), struct.unpack("<II", element), strict=True):
                driver.call("cuMemsetD2D32Async", address + offset, width, half, 1, length, stream)

    def copy(self, to: int, source: int, size: int, stream: int) -> None:
        driver.call("cuMemcpyDtoDAsync_v2", to, source, size, stream)

    def write(self, address: int, content: bytes) -> None:
        driver.call("cuMemcpyHtoDAsync_v2", address, content, len(content), self._own_stream)
        driver.call("cuStreamSynchronize", self._own_stream)

    def resident(self, content: bytes) -> int:
        if content not in self._resident:
            with self.preparing():
                address = driver.handle("cuMemAlloc_v2", len(content))
                self.write(address, content)
                self._resident[content] = address
        return self._resident[content]

    def texture(self, resource: bytes, sampling: bytes) -> int:
        """It is never destroyed, since a launch or a graph may still use it. It holds no memory of its own."""
        key = resource + sampling
        if key not in self._textures:
            with self.preparing():
                self._textures[key] = driver.handle("cuTexObjectCreate", resource, sampling, None)
        return self._textures[key]


gpu = functools.cache(Gpu)
