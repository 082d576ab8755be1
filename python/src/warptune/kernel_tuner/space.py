"""A script's tunable parameters, and the names and values under which the engine knows them."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from .errors import RefusedError

Params = dict[str, Any]
MOST_COMBINATIONS = 1 << 20


@dataclass(frozen=True)
class Parameter:
    """The engine gets integers as they are. Any other values may be any text, so it gets their positions."""

    name: str
    values: list[Any]
    engine_name: str
    integers: bool

    @property
    def engine_values(self) -> list[int]:
        return self.values if self.integers else list(range(len(self.values)))

    def position(self, config: Mapping[str, Any]) -> int:
        """Where the value that it has in one of the engine's configs stands among its values."""
        return self.engine_values.index(config[self.engine_name])


@dataclass(frozen=True)
class Table:
    """What a function gives for each combination of the parameters that it reads, with the last varying fastest."""

    parameters: list[Parameter]
    cells: list[Any]

    def index(self) -> str:
        """The engine's expression for a variant's place among the cells."""
        terms, stride = [], 1
        for each in reversed(self.parameters):
            position = each.engine_name
            if each.integers:
                position = f"sum(kt_i * ({each.values}[kt_i] == {position}) for kt_i in range({len(each.values)}))"
            terms.append(f"{position} * {stride}")
            stride *= len(each.values)
        return " + ".join(terms) or "0"

    def cell(self, config: Mapping[str, Any]) -> Any:
        place = 0
        for each in self.parameters:
            place = place * len(each.values) + each.position(config)
        return self.cells[place]

    def conditions(self) -> Iterator[str]:
        """The preprocessor's condition for each cell."""
        tests = ([f"{each.engine_name} == {value}" for value in each.engine_values] for each in self.parameters)
        return (" && ".join(combination) or "1" for combination in itertools.product(*tests))


class Space:
    def __init__(self, tune_params: Mapping[str, Iterable[Any]], keeps_name: Callable[[str], bool]) -> None:
        """The engine defines each parameter as a macro, so one that must not be a plain macro gets another name."""
        self.parameters: dict[str, Parameter] = {}
        self._failing: list[Table] = []
        for place, (name, given) in enumerate(tune_params.items()):
            if name.startswith(("nvml_", "tegra_")):
                raise RefusedError(f"tune_params[{name!r}]", "warptune does not set clocks or power limits")
            values = [value.item() if isinstance(value, np.generic) else value for value in given]
            if not values:
                raise InputError(f"tune_params[{name!r}] has no values")
            integers = all(type(value) is int for value in values)
            other = f"kt_{name}" if name.isidentifier() else f"kt_{place}"
            self.parameters[name] = Parameter(
                name,
                list(dict.fromkeys(values)) if integers else values,
                name if integers and name.isidentifier() and keeps_name(name) else other,
                integers,
            )

    def for_engine(self) -> dict[str, list[int]]:
        # A campaign must have a parameter.
        return {each.engine_name: each.engine_values for each in self.parameters.values()} or {"kt_none": [0]}

    def params(self, config: Mapping[str, Any]) -> Params:
        """The script's values for one of the engine's configs."""
        return {
            name: config[each.engine_name] if each.integers else each.values[config[each.engine_name]]
            for name, each in self.parameters.items()
        }

    def order(self, config: Mapping[str, Any]) -> list[int]:
        return [each.position(config) for each in self.parameters.values()]

    def tabulate(self, function: Callable[[Any], Any], option: str) -> Table:
        """Calls a function of the parameters for every combination of those that it reads.

        A cell holds the exception if the call raised one, since restrictions may exclude that combination.
        """
        first = {name: each.values[0] for name, each in self.parameters.items()}
        read = {name for name, each in self.parameters.items() if len(each.values) == 1}
        while True:
            known = len(read)
            varied = [each for name, each in self.parameters.items() if name in read and len(each.values) > 1]
            if math.prod(len(each.values) for each in varied) > MOST_COMBINATIONS:
                raise RefusedError(option, f"it depends on over {MOST_COMBINATIONS} combinations; write it as a string")
            cells: list[Any] = []
            for values in itertools.product(*(each.values for each in varied)):
                params = first | {each.name: value for each, value in zip(varied, values, strict=True)}
                try:
                    cells.append(function(_Watched(params, read)))
                except Exception as error:  # noqa: BLE001 - it is the script's own function
                    cells.append(error)
                if len(read) > known:
                    break
            else:
                if all(isinstance(cell, Exception) for cell in cells):
                    raise cells[0]
                table = Table(varied, cells)
                if any(isinstance(cell, Exception) for cell in cells):
                    self._failing.append(table)
                return table

    def raise_own_failure(self, config: Mapping[str, Any]) -> None:
        """Raises what one of the script's functions raised for this config, if any did."""
        for table in self._failing:
            if isinstance(cell := table.cell(config), Exception):
                raise cell


class _Watched(MutableMapping[str, Any]):
    """Parameters that note which of them are read."""

    def __init__(self, params: Params, read: set[str]) -> None:
        self._params = params
        self._read = read

    def __getitem__(self, name: str) -> Any:
        value = self._params[name]
        self._read.add(name)
        return value

    def __setitem__(self, name: str, value: Any) -> None:
        self._params[name] = value

    def __delitem__(self, name: str) -> None:
        del self._params[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._params)

    def __len__(self) -> int:
        return len(self._params)

    def copy(self) -> Params:
        return dict(self)
