"""The readings of NVIDIA's management library, under Kernel Tuner's names and in its units."""

from collections.abc import Iterable
from typing import Any

from ...errors import MachineError
from ...results import Result
from ..errors import RefusedError

_CONDITIONS = {"temperature": "temperature_c", "core_freq": "sm_clock_mhz", "mem_freq": "memory_clock_mhz"}
_OF_ENERGY = ("nvml_energy", "nvml_power")


class NVMLObserver:
    def __init__(self, observables: Iterable[str], **options: Any) -> None:
        self.observables = list(observables)
        for name in self.observables:
            if name not in (*_CONDITIONS, *_OF_ENERGY):
                raise RefusedError(f"NVMLObserver([{name!r}])", f"it has {', '.join([*_CONDITIONS, *_OF_ENERGY])}")
        for name, given in options.items():
            if given is not None and given is not False:
                raise RefusedError(f"NVMLObserver({name}=)", "it reads the kernel's own device, and changes no setting")
        self.needs_energy = any(name in _OF_ENERGY for name in self.observables)

    def readings(self, timed: Result, metered: Result | None) -> dict[str, float]:
        """`metered` is the same variant in a run that measured energy."""
        found = {name: timed.document.get("conditions", {}).get(key) for name, key in _CONDITIONS.items()}
        if metered and timed.time_us and (microjoules := metered.document.get("energy_uj")):
            found |= {"nvml_energy": microjoules / 1e6, "nvml_power": microjoules / timed.time_us}
        for name in self.observables:
            if found.get(name) is None:
                raise MachineError(f"NVMLObserver: {timed.device} gave no reading of {name}")
        return {name: found[name] for name in self.observables}
