"""Lays out the arguments of a plan's launches, and notes what each call must write into them."""

import ctypes
from collections.abc import Collection

from ..errors import InputError
from . import descriptors
from .device import Device
from .elements import WIDTHS, pack
from .formula import Names
from .gpu import gpu
from .manifest import Argument, Step

_WORD = 8


class Binding:
    """A call sets `addresses`, which has a slot for each array, and then calls `refresh` if `varies`."""

    def __init__(
        self, device: Device, arguments: list[Argument], array_bytes: dict[str, int], overridden: Collection[str]
    ) -> None:
        """`array_bytes` has the arrays in the order of their slots."""
        self.addresses = (ctypes.c_uint64 * len(array_bytes))()
        self._device = device
        self._arguments = {argument.name: argument for argument in arguments}
        self._array_bytes = array_bytes
        self._slots = {name: slot for slot, name in enumerate(array_bytes)}
        self._overridden = overridden
        self._buffers: list[memoryview] = []
        self._pointers: list[tuple[ctypes.c_uint64, int, int]] = []
        self._descriptors: list[tuple[memoryview, descriptors.Descriptor, int, int]] = []
        self._scalars: list[tuple[memoryview, str, str]] = []

    @property
    def varies(self) -> bool:
        return bool(self._pointers or self._descriptors or self._scalars)

    @property
    def has_descriptors(self) -> bool:
        return bool(self._descriptors)

    def lay_out(self, step: Step, names: Names, by_address: bool) -> tuple[int, list[int]]:
        """Gives the address of one launch's words, and that of each parameter.

        With `by_address`, only the latter are used, so a parameter that is an array can be its slot.
        """
        starts = [0]
        for parameter in step.parameters:
            starts.append(starts[-1] + -(-parameter.bytes // _WORD) * _WORD)
        words = (ctypes.c_uint64 * (starts[-1] // _WORD + 1))()
        buffer = memoryview(words).cast("B")
        self._buffers.append(buffer)
        addresses = []
        for parameter, start in zip(step.parameters, starts, strict=False):
            first = next(iter(parameter.offsets))
            if by_address and parameter.bytes == _WORD and first in self._slots:
                addresses.append(ctypes.addressof(self.addresses) + _WORD * self._slots[first])
                continue
            addresses.append(ctypes.addressof(words) + start)
            for name, offset in parameter.offsets.items():
                self._place(self._arguments[name], names, buffer[start + offset :])
        return ctypes.addressof(words), addresses

    def refresh(self, named: Names) -> None:
        addresses = self.addresses
        for word, slot, offset in self._pointers:
            word.value = addresses[slot] + offset
        for target, descriptor, slot, offset in self._descriptors:
            made = descriptor(addresses[slot] + offset)
            target[: len(made)] = made
        for target, kind, name in self._scalars:
            target[:] = pack(kind, named[name], name)

    def _place(self, argument: Argument, names: Names, target: memoryview) -> None:
        if argument.value is not None:
            target = target[: WIDTHS[argument.type]]
            if argument.name in self._overridden:
                self._scalars.append((target, argument.type, argument.name))
            else:
                what = f"{argument.name}, which is '{argument.value.text}',"
                target[:] = pack(argument.type, argument.value.value(names), what)
        elif argument.kind in ("tensor_map", "texture"):
            array, offset = self._window(argument.of, names)
            held, device = self._array_bytes[array] - offset, gpu(self._device.ordinal)
            descriptor = (
                descriptors.texture(device, argument, held)
                if argument.kind == "texture"
                else descriptors.tensor_map(device, argument, names, held)
            )
            self._descriptors.append((target, descriptor, self._slots[array], offset))
        else:
            array, offset = self._window(argument.name, names)
            self._pointers.append((ctypes.c_uint64.from_buffer(target), self._slots[array], offset))

    def _window(self, name: str, names: Names) -> tuple[str, int]:
        """The array that an array or a view lies in, and how many bytes into it."""
        view = self._arguments[name]
        if view.offset is None:
            return name, 0
        array, start = self._window(view.of, names)
        width = WIDTHS[self._arguments[view.of].type]
        offset = view.offset.whole(names, 0, (self._array_bytes[array] - start) // width) * width
        if offset % WIDTHS[view.type]:
            raise InputError(f"{name} is {offset} bytes into {view.of}, where no {view.type} can start")
        return array, start + offset
