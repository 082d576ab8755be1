"""Turns a script's NumPy, CuPy and PyTorch values into a campaign's arguments."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import HostArray, type_name
from ..errors import InputError
from .errors import RefusedError

Array = NDArray[Any]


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
    # The engine has no empty arrays, and a kernel that reads nothing from one is no worse off with an element.
    flat = np.ascontiguousarray(array.ravel(order="A")) if array.size else np.zeros(1, array.dtype)
    if flat.dtype.kind == "c":
        return flat.view(flat.real.dtype)
    return flat.view(np.uint8) if flat.dtype.names else flat


def restored(saved: Array, like: Array) -> Array:
    """The reverse of `elements`."""
    return saved.view(like.dtype)[: like.size].reshape(like.shape, order="F" if np.isfortran(like) else "C")


def describe(name: str, given: Any) -> dict[str, Any]:
    if isinstance(given, np.generic):
        if given.dtype.kind == "c" or given.dtype.names:
            raise RefusedError(f"{name} of type {given.dtype}", "a scalar must be an integer or a real number")
        number = int(given.item()) if given.dtype.kind in "biu" else float(given.item())
        if not math.isfinite(number):
            raise RefusedError(in_scripts_words(f"{name} = {number}"), "a scalar must be finite; see numpy.finfo")
        return {"name": name, "type": type_name(given.dtype.name), "value": number}
    flat = elements(given)
    if not flat.view(np.uint8).any():
        return {"name": name, "type": type_name(flat.dtype.name), "length": flat.size, "fill": "zeros"}
    return {"name": name, "data": flat}


def in_scripts_words(message: str) -> str:
    """A message of the engine's, with arguments and parameters named as the script knows them."""
    # Before a value, the prefix stays, since that value is a position.
    message = re.sub(r"\bkt_([A-Za-z]\w*)\b(?!=)", r"\1", message)
    return re.sub(r"(?:arguments\.)?\bargument_(\d+)", r"arguments[\1]", message)


def writable(values: Sequence[Any], definitions: Sequence[Sequence[str]]) -> list[int]:
    """The places of the arrays that the kernel may write: all but those that every definition takes as const."""

    def constant(place: int) -> bool:
        return bool(definitions) and all(
            re.search(r"\b(const|__constant)\b[^*]*\*", each[place]) for each in definitions
        )

    return [place for place, each in enumerate(values) if isinstance(each, np.ndarray) and not constant(place)]
