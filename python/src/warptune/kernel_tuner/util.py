"""The helpers of `kernel_tuner.util` that scripts use on their results."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any


class ErrorConfig(str):
    """The value of `__error__` in the result of a configuration that failed. Its text is its class's name."""

    __slots__ = ()

    def __new__(cls, *_: object) -> "ErrorConfig":  # noqa: PYI034 - Python 3.10 has no Self
        return super().__new__(cls, cls.__name__)


class InvalidConfig(ErrorConfig):
    """Its outputs are wrong."""


class CompilationFailedConfig(ErrorConfig):
    """It does not compile."""


class RuntimeFailedConfig(ErrorConfig):
    """It cannot be launched, crashes or takes too long."""


def get_best_config(
    results: Iterable[dict[str, Any]], objective: str, objective_higher_is_better: bool = False
) -> dict[str, Any]:
    sign = -1 if objective_higher_is_better else 1
    return min(results, key=lambda each: float("inf") if "__error__" in each else sign * each[objective])


def get_config_string(
    params: Mapping[str, Any], keys: Collection[str] | None = None, units: Mapping[str, str] | None = None
) -> str:
    return ", ".join(
        f"{key}={format(value, '.3f') if isinstance(value, float) else value}{(units or {}).get(key, '')}"
        for key, value in params.items()
        if not keys or key in keys
    )
