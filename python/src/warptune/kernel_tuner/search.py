"""Maps a script's strategy and its options to the engine's search."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from .errors import RefusedError

_STRATEGIES = {
    "brute_force": "exhaustive",
    "random_sample": "random",
    "bayes_opt": "model",
    "skopt": "model",
    "genetic_algorithm": "genetic",
    "diff_evo": "genetic",
    "greedy_ils": "local",
    "greedy_mls": "local",
    "ordered_greedy_mls": "local",
    "mls": "local",
    "minimize": "local",
}
_DEFAULT_FRACTION = 0.1


def strategy_of(strategy: Any) -> str:
    name = strategy or "brute_force"
    if not isinstance(name, str) or name not in _STRATEGIES:
        raise RefusedError(f"strategy={strategy!r}", f"use one of {', '.join(_STRATEGIES)}")
    return _STRATEGIES[name]


def budget_of(strategy: str, options: Mapping[str, Any], count: Callable[[], int]) -> int | str | None:
    """`count` gives the number of variants."""
    for key in options:
        if key not in ("max_fevals", "time_limit") and (key, strategy) != ("fraction", "random"):
            raise RefusedError(f"strategy_options[{key!r}]", "the options are max_fevals, time_limit and fraction")
    if len(options) > 1:
        raise RefusedError(f"strategy_options with {' and '.join(options)}", "a search has one budget")
    if "max_fevals" in options:
        return int(options["max_fevals"])
    if "time_limit" in options:
        return f"{math.ceil(options['time_limit'] * 1000)}ms"
    return math.ceil(count() * options.get("fraction", _DEFAULT_FRACTION)) if strategy == "random" else None
