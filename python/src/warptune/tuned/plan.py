"""One config at one size on one device, with all worked out that does not depend on a call's arrays."""

import contextlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from ..errors import InputError, NoAnswerError
from . import operands
from .binding import Binding
from .choosing import shown
from .device import Device
from .elements import WIDTHS, indices, pack
from .formula import Names
from .launches import extent, launches
from .loader import Loader
from .manifest import Argument, Candidate, Choice, Contents, Operation, Size
from .operands import Operand


@dataclass(frozen=True)
class Expected:
    """What a caller's array must be."""

    name: str
    type: str
    length: int
    alignment: int
    written: bool = False

    @property
    def bytes(self) -> int:
        return self.length * WIDTHS[self.type]


@dataclass(frozen=True)
class _Scratch:
    """It is filled with `element`, or else from the address `source`, or else not at all."""

    slot: int
    length: int
    size: int
    element: bytes
    source: int


def passed_arrays(operation: Operation) -> list[Argument]:
    return [each for each in operation.arguments if each.kind == "array" or each.output_length]


class Plan:
    """It holds the arguments of the call in progress, so it serves only one thread."""

    def __init__(
        self,
        loader: Loader,
        device: Device,
        operation: Operation,
        chosen: tuple[Choice, Candidate, Size],
        overridden: Collection[str],
        alignment: int,
    ) -> None:
        choice, candidate, size = chosen
        self.device = device
        self._size = size
        self._at_size = choice.at_size
        binary = loader.binary(candidate, device.arch)
        self.arrays = [self._expected(argument, alignment) for argument in passed_arrays(operation)]
        runs = launches(operation.steps, candidate.config | size)
        if absent := [run.step.function for run in runs if str(run.place) not in binary.entries]:
            raise NoAnswerError(f"{absent[0]} runs here, but was not compiled for {shown(candidate.config)}")
        entries = [binary.entries[str(run.place)] for run in runs]

        constants, given = self._constants(loader, binary.constants, overridden)
        # A host function may keep a workspace in a static variable, which would not fit another size.
        use = (
            frozenset(each.name for each in given),
            frozenset((entry, run.carveout) for entry, run in zip(entries, runs, strict=True)),
            tuple(size.values()) if operation.host else None,
        )
        module, lock = loader.module(device, binary, operation.host, constants, use)
        self._given = [(each, module.address_of(binary.constants[each.name])) for each in given]
        self._exclusive: contextlib.AbstractContextManager[Any] = lock if given else contextlib.nullcontext()
        scopes = [
            {"sm_count": device.multiprocessors, "blocks_per_sm": module.prepare(entry, run), **run.names}
            for entry, run in zip(entries, runs, strict=True)
        ]

        # The caller's arrays have the first slots. One that receives the start of a scratch array is not that array.
        scratch = [each for each in operation.arguments if each.kind == "scratch"]
        received = {each.name for each in scratch}
        array_bytes = {f"{each.name} " if each.name in received else each.name: each.bytes for each in self.arrays}
        self._scratch = [self._working(each, len(array_bytes) + i, scopes) for i, each in enumerate(scratch)]
        array_bytes |= {each.name: made.size for each, made in zip(scratch, self._scratch, strict=True)}
        self._answers = [
            (slot, list(array_bytes).index(each.name), each.bytes)
            for slot, each in enumerate(self.arrays)
            if each.name in received
        ]
        self.binding = Binding(device, operation.arguments, array_bytes, overridden)
        by_address = device.ordinal != operands.CPU and not operation.host
        self.calls = [
            module.bind(entry, run, extent(run.step.grid, names), *self.binding.lay_out(run.step, names, by_address))
            for entry, run, names in zip(entries, runs, scopes, strict=True)
        ]
        self.one_launch = by_address and len(runs) == 1 and not (scratch or given or self.binding.has_descriptors)

    def check(self, expected: Expected, operand: Operand) -> int:
        """Gives the array's address."""
        name = expected.name
        if operand.device != self.device.ordinal:
            here = operands.place(self.device.ordinal)
            raise InputError(f"{name} is on {operands.place(operand.device)}, but this call runs on {here}")
        if operand.type != expected.type:
            raise InputError(f"{name} holds {operand.type}, but must hold {expected.type}")
        if operand.length != expected.length:
            at = f" at {shown(self._size)}" if self._size else ""
            raise InputError(f"{name} has {operand.length} elements, but must have {expected.length}{at}")
        if operand.address % expected.alignment:
            raise InputError(
                f"{name} does not start at a multiple of {expected.alignment} bytes, which the kernel may rely on;"
                " pass a copy, or give `load` the alignment that is enough"
            )
        if expected.written and not operand.writable:
            raise InputError(f"{name} is an output, but is read-only")
        return operand.address

    def run(self, named: Names, stream: int) -> None:
        """The caller has put its arrays' addresses into the binding."""
        device, addresses = self.device, self.binding.addresses
        given = [(each, to, self._source(each, named[each.name])) for each, to in self._given]
        allocated = []
        entered = device.enter()
        try:
            for scratch in self._scratch:
                address = addresses[scratch.slot] = device.allocate(scratch.size, stream)
                allocated.append(address)
                if scratch.element:
                    device.fill(address, scratch.element, scratch.length, stream)
                elif scratch.source:
                    device.copy(address, scratch.source, scratch.size, stream)
            self.binding.refresh(named)
            with self._exclusive:
                for constant, to, source in given:
                    if isinstance(source, bytes):
                        device.fill(to, source, constant.length, stream)
                    else:
                        device.copy(to, source, constant.bytes, stream)
                for call in self.calls:
                    call.stream.value = stream
                    if outcome := call.start():
                        raise call.failure(outcome)
            for slot, scratch_slot, size in self._answers:
                device.copy(addresses[slot], addresses[scratch_slot], size, stream)
        finally:
            try:
                for address in allocated:
                    device.free(address, stream)
            finally:
                if entered:
                    device.leave()

    def _expected(self, argument: Argument, alignment: int) -> Expected:
        formula = argument.output_length or argument.length
        length = formula.whole(self._size, 1) if formula else self._at_size.lengths[argument.name]
        # The output of a scratch array is only copied to.
        least = max(WIDTHS[argument.type], 1 if argument.output_length else alignment)
        return Expected(argument.name, argument.type, length, least, argument.output or bool(argument.output_length))

    def _constants(
        self, loader: Loader, in_code: Collection[str], overridden: Collection[str]
    ) -> tuple[dict[str, bytes], list[Expected]]:
        """The contents of those that the campaign gives, and what the caller must give for the others."""
        contents, given = {}, []
        for constant in self._at_size.constants:
            name, held = constant.name, self._at_size.lengths[constant.name]
            if name not in in_code:
                continue
            # The code's variable is known to have room only for the length that was tuned.
            length = constant.length.whole(self._size, 1, held) if constant.length else held
            if name in overridden:
                given.append(Expected(name, constant.type, length, 1))
            elif constant.contents is None:
                raise InputError(f"the campaign has only test data for the constant {name}, so pass it, as {name}=...")
            else:
                content = loader.content(constant.contents, constant.type, length, self._size, name)
                contents[name] = content[: length * WIDTHS[constant.type]]
        return contents, given

    def _working(self, argument: Argument, slot: int, scopes: Sequence[Names]) -> _Scratch:
        least = argument.output_length.whole(self._size) if argument.output_length else 0
        # A length that uses blocks_per_sm differs between steps.
        length = max(argument.length.whole(names, least) for names in scopes) if argument.length else least
        fill = self._at_size.fills.get(argument.name, Contents()) if length else Contents()
        return _Scratch(
            slot,
            length,
            length * WIDTHS[argument.type],
            pack(argument.type, fill.value.value(self._size), f"the fill of {argument.name}") if fill.value else b"",
            self.device.resident(indices(argument.type, length)) if fill.index else 0,
        )

    def _source(self, constant: Expected, value: Any) -> int | bytes:
        """The address of an array, or else one element."""
        if operands.is_array(value):
            return self.check(constant, operands.describe(value, constant.name))
        return pack(constant.type, value, constant.name)
