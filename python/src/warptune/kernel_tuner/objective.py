"""Writes a script's objective as one of the engine's metrics, so that the search and the final round pursue it."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np

from ..errors import InputError
from .errors import RefusedError
from .expressions import evaluate
from .space import Space

# The objectives for which Kernel Tuner knows which way is better.
_RATES = {"fitness", "GFLOP/s", "TFLOP/s", "GB/s", "TB/s", "GFLOPS/W", "TFLOPS/W", "GFLOP/J", "TFLOP/J"}
_COSTS = {"time", "energy", "cost", "loss"}


def campaign_keys(name: str, higher_is_better: bool | None, metrics: Mapping[str, Any], space: Space) -> dict[str, Any]:
    if name == "time" and not higher_is_better:
        return {}
    if name != "time" and name not in metrics:
        raise RefusedError(f"objective={name!r}", "it must be 'time' or one of `metrics`")
    if higher_is_better is None and name not in _RATES | _COSTS:
        raise InputError(f"objective={name!r} needs objective_higher_is_better")
    known: dict[str, Any] = {"time": _Term("(time * 1000)")}
    for each in space.parameters.values():
        if len(each.values) == 1:
            known[each.name] = each.values[0]
        elif each.integers:
            known[each.name] = _Term(each.engine_name)
        elif all(type(value) in (int, float) for value in each.values):
            known[each.name] = _Term(f"{each.values}[{each.engine_name}]")
        else:
            known[each.name] = _Term(None)
    for metric, given in metrics.items():
        try:
            known[metric] = evaluate(given, known)
        except Exception:  # noqa: BLE001 - it matters only if the objective uses this metric
            known[metric] = _Term(None)
    text = _text(known[name])
    if text is None:
        raise RefusedError(
            f"objective={name!r}", "its metric must use only + - * / // % ** on time, numeric parameters and constants"
        )
    higher = name in _RATES if higher_is_better is None else higher_is_better
    return {"metrics": {"objective": text}, "objective": {"maximize" if higher else "minimize": "objective"}}


def _text(value: Any) -> str | None:
    if isinstance(value, _Term):
        return value.text
    number = value.item() if isinstance(value, np.generic) else value
    return f"({number!r})" if type(number) in (int, float) and math.isfinite(number) else None


def _operator(sign: str, reflected: bool = False) -> Callable[["_Term", Any], "_Term"]:
    def apply(term: "_Term", other: Any) -> "_Term":
        left, right = (_text(other), term.text) if reflected else (term.text, _text(other))
        return _Term(left and right and f"({left} {sign} {right})")

    return apply


class _Term:
    """Stands in for a number, and records the arithmetic that is done with it. Its text is None if it has none."""

    # So that NumPy's scalars leave an operator to this class, and its functions refuse it.
    __array_ufunc__ = None

    def __init__(self, text: str | None) -> None:
        self.text = text

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __floordiv__, __rfloordiv__ = _operator("//"), _operator("//", True)
    __mod__, __rmod__ = _operator("%"), _operator("%", True)
    __pow__, __rpow__ = _operator("**"), _operator("**", True)

    def __neg__(self) -> "_Term":
        return _Term(self.text and f"(-{self.text})")

    def _refuse(self, *_: object) -> NoReturn:
        """A branch would be recorded for one outcome only."""
        raise TypeError("the value is not known yet")

    __bool__ = __eq__ = __ne__ = __str__ = __format__ = __hash__ = _refuse
