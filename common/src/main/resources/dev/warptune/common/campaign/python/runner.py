"""Calls a campaign's Python functions for the engine. Each line on stdin is a call, and each gets a line in reply.

PythonProcess.java has the messages. Arrays go both ways as .npy files.
"""

from __future__ import annotations

import functools
import importlib.util
import inspect
import json
import os
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

try:
    import numpy as np
except ImportError as missing:
    print(json.dumps({"lack": f"{sys.executable} has no NumPy ({missing}); install it with `pip install numpy`"}))
    sys.exit()

Json = Mapping[str, Any]
# The bits of the exponent and the fraction, and the bits of the largest finite value.
FP8 = {"float8_e4m3": (4, 3, 0x7E), "float8_e5m2": (5, 2, 0x7B)}
STORED = {"bfloat16": "uint16", "float8_e4m3": "uint8", "float8_e5m2": "uint8"}


class MistakeError(Exception):
    """What a function returned, or how it is declared, does not fit the campaign."""


@functools.cache
def module(file: str) -> ModuleType:
    """Loads it as a script's own module would be, but for its name, so that its `__main__` part does not run."""
    sys.path.insert(0, str(Path(file).parent))
    spec = importlib.util.spec_from_file_location(f"{Path(file).stem}_for_warptune", file)
    assert spec and spec.loader
    loaded = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(loaded)
    return loaded


def function(call: Json) -> Callable[..., Any]:
    found = getattr(module(call["file"]), call["function"], None)
    if not callable(found):
        raise MistakeError(f"{Path(call['file']).name} has no function named {call['function']}")
    return found  # type: ignore[no-any-return]


@functools.cache
def fp8_values(kind: str) -> Any:
    """The value of each of the 256 bytes."""
    exponent_bits, fraction_bits, largest = FP8[kind]
    codes = np.arange(128)
    exponent, fraction = codes >> fraction_bits, codes % 2**fraction_bits / 2**fraction_bits
    values = (fraction + (exponent > 0)) * 2.0 ** (np.maximum(exponent, 1) - 2 ** (exponent_bits - 1) + 1)
    values[largest + 1 :] = np.nan
    return np.concatenate([values, -values]).astype(np.float32)


def widened(bits: Any, kind: str) -> Any:
    """NumPy lacks bfloat16 and FP8, and float32 holds each of their values."""
    if kind not in STORED:
        return bits
    bits = bits.view(STORED[kind])
    return fp8_values(kind)[bits] if kind in FP8 else (bits.astype(np.uint32) << 16).view(np.float32)


def narrowed(values: Any, kind: str) -> Any:
    """The bits of the nearest value, ties to even. FP8 saturates, as in CUDA."""
    if kind == "bfloat16":
        bits = np.ascontiguousarray(values, np.float32).view(np.uint32)
        return np.where(np.isnan(values), 0x7FFF, (bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(np.uint16)
    finite = fp8_values(kind)[: FP8[kind][2] + 1]
    middles = (finite[1:] + finite[:-1]) / 2
    lower, upper = (np.searchsorted(middles, np.abs(values), side) for side in ("left", "right"))  # type: ignore[call-overload]
    codes = np.where(np.isnan(values), 0x7F, np.where(lower % 2 == 0, lower, upper))
    return (codes | np.signbit(values) << 7).astype(np.uint8)


def on_host(array: Any) -> Any:
    """A NumPy array from one of NumPy, PyTorch, CuPy or JAX, or from a number or a list."""
    if hasattr(array, "detach"):
        array = array.detach().cpu()
        return (array.float() if array.is_floating_point() and array.element_size() < 4 else array).numpy()
    array = np.asarray(array.get() if hasattr(array, "__cuda_array_interface__") and hasattr(array, "get") else array)
    if array.dtype.names and array.dtype.names[0] in STORED:
        return widened(array, array.dtype.names[0])
    return array.astype(np.float32) if array.dtype.name.startswith(("bfloat", "float8")) else array


def save(returned: Any, wanted: Json) -> None:
    array, kind, name = on_host(returned), wanted["type"], wanted["name"]
    stored = np.dtype(STORED.get(kind, kind))
    if array.size != wanted["length"] and array.dtype.kind != "O":
        raise MistakeError(f"it returned {array.size} elements for {name}, whose length is {wanted['length']}")
    if kind in STORED and array.dtype.kind == "V" and array.itemsize == stored.itemsize:
        array = array.view(stored)
    elif array.dtype.kind not in "biuf":
        raise MistakeError(f"it returned {array.dtype} for {name}, which holds {kind}")
    elif kind in STORED:
        array = narrowed(np.atleast_1d(array), kind)
    elif stored.kind != "f":
        with np.errstate(invalid="ignore"):
            if not np.array_equal(array.astype(stored), array):
                raise MistakeError(f"it returned numbers for {name} that {kind} cannot hold")
    np.save(wanted["file"], np.ascontiguousarray(array, stored))


def parameters(called: Callable[..., Any]) -> tuple[dict[str, inspect.Parameter], bool]:
    """Those that have names, and whether it takes any others."""
    declared = inspect.signature(called).parameters.values()
    named = {each.name: each for each in declared if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)}
    return named, any(each.kind == each.VAR_KEYWORD for each in declared)


def serve(call: Json) -> Json:
    called = function(call)
    named, takes_any = parameters(called)
    if call["purpose"] == "describe":
        return {"names": None if takes_any else list(named)}
    # A function that ignores its seed then still gives the same arrays each time, and so reuses stored results.
    random.seed(call["seed"])
    np.random.seed(call["seed"])
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(call["seed"])

    wanted = {each["name"]: each for each in call["wanted"]}
    if call["purpose"] == "inputs":
        positional, offered = [call["seed"]], dict(call["sizes"])
        if (first := next(iter(named), "seed")) != "seed" and first in offered:
            raise MistakeError(f"its first parameter gets the seed, but is named as the size {first}; put `seed` first")
        named = dict(list(named.items())[1:])
    else:
        positional, offered = [], {name: size for name, size in call["sizes"].items() if name in named}
        offered |= call["scalars"] | {
            each["name"]: widened(np.load(each["file"]), each["type"]) for each in call["given"]
        }
    for name, parameter in named.items():
        if name not in offered and parameter.default is parameter.empty:
            raise MistakeError(f"its parameter {name} is none of {', '.join(call['known']) or 'the sizes'}")
    returned = called(*positional, **{name: value for name, value in offered.items() if takes_any or name in named})

    if call["purpose"] == "answer" and len(wanted) == 1 and returned is not None and not isinstance(returned, Mapping):
        returned = dict.fromkeys(wanted, returned)
    if not isinstance(returned, Mapping):
        raise MistakeError(f"it returned {type(returned).__name__}, and not a dict of arrays by their names")
    for name, array in returned.items():
        if name not in wanted:
            raise MistakeError(
                f"it returned {name!r}, which is none of the arrays that it can give: {', '.join(wanted)}"
            )
        save(array, wanted[name])
    return {"names": list(returned)}


def own_traceback(error: BaseException) -> str:
    """Without the frames of this file and of the import machinery."""
    frames = error.__traceback__
    while frames and (
        frames.tb_frame.f_globals is globals() or frames.tb_frame.f_code.co_filename.startswith("<frozen")
    ):
        frames = frames.tb_next
    return getattr(error, "remote_traceback", None) or "".join(traceback.format_exception(type(error), error, frames))


def end_with_engine(engine: int) -> None:
    while os.getppid() == engine:
        time.sleep(0.2)
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=end_with_engine, args=(os.getppid(),), daemon=True).start()
    # The functions must not read the calls, and what they print must not pass for a reply.
    calls, replies = os.fdopen(os.dup(0), encoding="utf-8"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for line in calls:
        try:
            reply = serve(json.loads(line))
        except MistakeError as mistake:
            reply = {"mistake": str(mistake)}
        except BaseException as error:  # noqa: BLE001 - sys.exit in a function is its failure too
            reply = {"mistake": "it raised an exception:\n" + own_traceback(error).rstrip()}
        sys.stdout.flush()
        print(json.dumps(reply), file=replies, flush=True)


main()
