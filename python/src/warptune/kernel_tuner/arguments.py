"""Turns a script's NumPy, CuPy and PyTorch values into a campaign's arguments."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import HostArray
from ..errors import InputError
from .errors import RefusedError

Array = NDArray[Any]
_RENAMED = {"bool": "uint8", "float8_e4m3fn": "float8_e4m3"}


def on_host(given: Any, what: str) -> Any:
    """A NumPy array or scalar."""
    if isinstance(given, np.ndarray | np.generic):
        return given
    if not hasattr(given, "__dlpack__"):
        raise RefusedError(f"{what} of type {type(given).__name__}", "give an array, or a scalar such as np.int32(n)")
    copy = HostArray.of(given, what)
    try:
        return np.frombuffer(copy.elements, copy.type).reshape(copy.shape)
    except TypeError as error:
        raise InputError(f"{what} holds {copy.type}, which NumPy knows only after `import ml_dtypes`") from error


def elements(array: Array) -> Array:
    """The array as it lies in memory, in a type that the engine has."""
    flat = np.ascontiguousarray(array.ravel(order="A"))
    if flat.dtype.kind == "c":
        return flat.view(flat.real.dtype)
    return flat.view(np.uint8) if flat.dtype.names else flat


def restored(saved: Array, like: Array) -> Array:
    """The reverse of `elements`."""
    return saved.view(like.dtype).reshape(like.shape, order="F" if np.isfortran(like) else "C")


def describe(name: str, given: Any) -> dict[str, Any]:
    if isinstance(given, np.generic):
        if given.dtype.kind == "c" or given.dtype.names:
            raise RefusedError(f"{name} of type {given.dtype}", "a scalar must be an integer or a real number")
        number = int(given.item()) if given.dtype.kind in "biu" else float(given.item())
        return {"name": name, "type": _type(given), "value": number}
    flat = elements(given)
    if not flat.view(np.uint8).any():
        return {"name": name, "type": _type(flat), "length": flat.size, "fill": "zeros"}
    return {"name": name, "data": flat}


def writable(values: Sequence[Any], definitions: Sequence[Sequence[str]]) -> list[int]:
    """The places of the arrays that the kernel may write: all but those that every definition takes as const."""

    def constant(place: int) -> bool:
        return bool(definitions) and all(
            re.search(r"\b(const|__constant)\b[^*]*\*", each[place]) for each in definitions
        )

    return [place for place, each in enumerate(values) if isinstance(each, np.ndarray) and not constant(place)]


def _type(given: Any) -> str:
    return str(_RENAMED.get(given.dtype.name, given.dtype.name))
