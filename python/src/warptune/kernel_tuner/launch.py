"""The block and the grid, by Kernel Tuner's rules."""

import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..errors import InputError, warn
from . import expressions
from .errors import RefusedError
from .space import Space

_BLOCK_NAMES = ["block_size_x", "block_size_y", "block_size_z"]
_DEFAULT_BLOCK = (256, 1, 1)


class Launch:
    def __init__(
        self, space: Space, problem_size: Any, grid_div: Sequence[Any], block_size_names: Sequence[str] | None
    ) -> None:
        if block_size_names is None:
            spelled = {name.lower(): name for name in space.parameters}
            block_size_names = [spelled.get(name, name) for name in _BLOCK_NAMES]
        elif isinstance(block_size_names, str) or len(block_size_names) > len(_BLOCK_NAMES):
            raise InputError("block_size_names must be a list of at most three names")
        elif unknown := [name for name in block_size_names if name not in space.parameters]:
            warn(
                f"block_size_names has {unknown[0]!r}, which is not a parameter, so the block has its default size there"
            )
        self._space = space
        self._names = [*block_size_names, *_BLOCK_NAMES[len(block_size_names) :]]
        self._block = [
            name if name in space.parameters else default
            for name, default in zip(self._names, _DEFAULT_BLOCK, strict=True)
        ]
        self._problem = [
            functools.partial(_extent, problem_size, axis) if callable(problem_size) else _extents(problem_size)[axis]
            for axis in range(3)
        ]
        self._divisors = [
            [name] * (name in space.parameters) if given is None else _flattened(given)
            for name, given in zip(self._names, grid_div, strict=True)
        ]

    def for_engine(self, smem_args: Mapping[str, Any] | None) -> dict[str, Any]:
        launch: dict[str, Any] = {
            "block": [self._number(each, "block_size_names") for each in self._block],
            "grid": [self._grid(axis) for axis in range(3)],
        }
        for key, size in (smem_args or {}).items():
            if key != "size":
                raise RefusedError(f"smem_args[{key!r}]", "its only key is 'size'")
            launch["shared_bytes"] = self._number(size, "smem_args")
        return launch

    def at_most(self, threads: int) -> list[str]:
        """The constraint that leaves larger blocks out of the space."""
        tuned = [self._number(each, "block_size_names") for each in self._block if isinstance(each, str)]
        return [f"{' * '.join(tuned)} <= {threads}"] if tuned else []

    def macros(self) -> dict[str, Any]:
        """Each is a constant or a function of the parameters."""
        grid = {f"grid_size_{letter}": functools.partial(self._blocks, axis) for axis, letter in enumerate("xyz")}
        return grid | dict(zip(self._names, self._block, strict=True))

    def _number(self, given: Any, option: str) -> str:
        return expressions.number(given, self._space, option)

    def _grid(self, axis: int) -> str:
        extent = self._number(self._problem[axis], "problem_size")
        divisors = [self._number(each, f"grid_div_{'xyz'[axis]}") for each in self._divisors[axis]]
        return f"ceil({extent} / ({' * '.join(divisors)}))" if divisors else extent

    def _blocks(self, axis: int, params: Mapping[str, Any]) -> int:
        divisor = math.prod(expressions.value(each, params) for each in self._divisors[axis])
        return math.ceil(expressions.value(self._problem[axis], params) / divisor)


def _extents(problem_size: Any) -> list[Any]:
    given = list(problem_size) if np.iterable(problem_size) and not isinstance(problem_size, str) else [problem_size]
    if len(given) > 3 or not all(isinstance(each, str | int | np.integer) for each in given):
        raise InputError(f"problem_size must be up to three integers or strings, not {problem_size!r}")
    return given + [1] * (3 - len(given))


def _extent(function: Any, axis: int, params: Mapping[str, Any]) -> int | float:
    return expressions.value(_extents(function(params))[axis], params)


def _flattened(divisor: Any) -> list[Any]:
    if isinstance(divisor, Iterable) and not isinstance(divisor, str):
        return [each for item in divisor for each in _flattened(item)]
    return [divisor]
