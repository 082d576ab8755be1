"""Loads each binary of a tuned file once for all threads, with its constants in place."""

import threading
from collections.abc import Hashable

from ..errors import InputError, MachineError
from .choosing import arch_number
from .device import Device
from .elements import indices, pack
from .formula import Names
from .manifest import Binary, Candidate, Contents, Manifest
from .modules import Cubin, Library, Module


class Loader:
    def __init__(self, manifest: Manifest, members: dict[str, bytes]) -> None:
        self._manifest = manifest
        self._members = members
        self._lock = threading.Lock()
        self._modules: dict[Hashable, tuple[Module, threading.Lock]] = {}

    def binary(self, candidate: Candidate, arch: str) -> Binary:
        """Machine code also runs on a later GPU of its generation, unless the driver finds that it needs its own."""
        if arch in candidate.binaries:
            return candidate.binaries[arch]
        wanted = arch_number(arch) or 0
        fitting = {
            number: binary
            for name, binary in candidate.binaries.items()
            if (number := arch_number(name)) and number // 10 == wanted // 10 and number <= wanted
        }
        if not fitting:
            raise MachineError(
                f"{self._manifest.name} holds code for {', '.join(candidate.binaries)}, which {arch} cannot run;"
                f" tune it on such a GPU, or export it with --also-for {arch}"
            )
        return fitting[max(fitting)]

    def content(self, contents: Contents, kind: str, length: int, names: Names, what: str) -> bytes:
        if contents.value is not None:
            return pack(kind, contents.value.value(names), what) * length
        if contents.index:
            return indices(kind, length)
        if (content := self._members.get(f"constants/{contents.file}")) is None:
            raise InputError(f"the tuned file is damaged: it lacks the contents of {what}")
        return content

    def module(
        self, device: Device, binary: Binary, host: bool, constants: dict[str, bytes], use: Hashable
    ) -> tuple[Module, threading.Lock]:
        """A module's variables and attributes serve all its launches, so each `use` and set of constants gets a copy.

        The lock is for the calls that write to its variables.
        """
        key = (device.ordinal, binary.image, tuple(constants.items()), use)
        with self._lock:
            if key not in self._modules:
                image = self._members[f"binaries/{binary.image}"]
                module: Module = Library(image, host) if host or self._manifest.language == "C" else Cubin(image)
                for name, content in constants.items():
                    device.write(module.address_of(binary.constants[name]), content)
                self._modules[key] = module, threading.Lock()
            return self._modules[key]
