"""The bytes of numbers in a campaign's types."""

import math
import numbers
import struct
from typing import Any

from ..errors import InputError

_CODES = {
    **dict(zip(("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"), "bhiqBHIQ", strict=True)),
    "float16": "e",
    "float32": "f",
    "float64": "d",
}
_PACKERS = {name: struct.Struct(f"<{code}").pack for name, code in _CODES.items()}
# The floats that struct lacks: the bits of the exponent and of the fraction, and the largest finite value.
_SMALL_FLOATS = {"bfloat16": (8, 7, 255 * 2.0**120), "float8_e4m3": (4, 3, 448.0), "float8_e5m2": (5, 2, 57344.0)}
WIDTHS = {name: struct.calcsize(f"<{code}") for name, code in _CODES.items()} | {
    name: (1 + exponent + fraction) // 8 for name, (exponent, fraction, _) in _SMALL_FLOATS.items()
}


def pack(kind: str, value: Any, what: str) -> bytes:
    """`what` names the value in a message."""
    try:
        # Anything else, such as a tensor, could make the host wait for the GPU.
        if type(value) in (int, float) or isinstance(value, numbers.Real):
            if kind in _SMALL_FLOATS:
                return _small_float(float(value), *_SMALL_FLOATS[kind]).to_bytes(WIDTHS[kind], "little")
            if kind[0] == "f":
                return _PACKERS[kind](value)
            if value == int(value):
                return _PACKERS[kind](int(value))
    except (struct.error, OverflowError, ValueError):
        pass
    raise InputError(f"{what} must be a number that {kind} holds, and not {value!r:.60}")


def indices(kind: str, length: int) -> bytes:
    """Element i is i, converted as C would."""
    width = WIDTHS[kind]
    if "float" in kind:
        return b"".join(pack(kind, index, "an index") for index in range(length))
    return b"".join((index % 256**width).to_bytes(width, "little") for index in range(length))


def _small_float(value: float, exponent_bits: int, fraction_bits: int, largest: float) -> int:
    """Rounds to the nearest, and of two to the even one."""
    if not abs(value) <= largest:
        raise OverflowError
    least_exponent = 2 - (1 << exponent_bits - 1)
    exponent = max(math.frexp(value)[1] - 1, least_exponent) if value else least_exponent
    # The leading 1 of a normal number, and any carry from rounding, add to the exponent's field.
    magnitude = ((exponent - least_exponent) << fraction_bits) + round(math.ldexp(abs(value), fraction_bits - exponent))
    return (math.copysign(1, value) < 0) << exponent_bits + fraction_bits | magnitude
