"""Gives the engine's results the shape and units of Kernel Tuner's."""

from collections.abc import Callable, Mapping
from datetime import datetime, timezone
from typing import Any

from ..results import Result
from .arguments import in_scripts_words
from .expressions import evaluate
from .space import Params, Space
from .util import CompilationFailedConfig, InvalidConfig, RuntimeFailedConfig, get_config_string

_ERRORS = {"wrong_result": InvalidConfig, "compile_error": CompilationFailedConfig}


def row(result: Result, space: Space, metrics: Mapping[str, Any], observe: Callable[[Result], Params]) -> Params:
    found = space.params(result.config)
    if result.status == "passed" and result.time_us is not None:
        found |= {"time": result.time_us / 1000, **observe(result)}
        for name, given in metrics.items():
            found[name] = evaluate(given, found)
    else:
        found |= {"__error__": _ERRORS.get(result.status, RuntimeFailedConfig)(), "message": why(result)}
    return found | {"timestamp": str(datetime.now(timezone.utc))}


def why(failed: Result) -> str:
    return in_scripts_words(failed.message or "")


def line(found: Params, verbose: bool) -> str:
    hidden = {"timestamp"} if verbose else {"timestamp", "message"}
    return get_config_string(found, found.keys() - hidden, {"time": "ms"})
