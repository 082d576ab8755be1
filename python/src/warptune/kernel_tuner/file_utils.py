"""The functions of `kernel_tuner.file_utils` that save a script's results, in the T4 format."""

import importlib.metadata
import json
import os
import platform
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..engine import StrPath

_SCHEMA_VERSION = "1.0.0"
_INVALIDITY = {
    None: "correct",
    "InvalidConfig": "correctness",
    "CompilationFailedConfig": "compile",
    "RuntimeFailedConfig": "runtime",
}


def store_output_file(
    output_filename: StrPath, results: Iterable[Mapping[str, Any]], tune_params: Iterable[str], objective: str = "time"
) -> None:
    names = list(tune_params)
    entries = []
    for result in results:
        error = result.get("__error__")
        measured = [] if error else [key for key in result if key not in names and key != "timestamp"]
        entries.append(
            {
                "timestamp": result["timestamp"],
                "configuration": {name: result[name] for name in names},
                "times": {},
                "invalidity": _INVALIDITY[error],
                "correctness": int(not error),
                "measurements": [
                    {"name": key, "value": result[key], "unit": "ms" * (key == "time")} for key in measured
                ],
                "objectives": [objective],
            }
        )
    _write(output_filename, {"metadata": {"timeunit": "milliseconds"}, "results": entries})


def store_metadata_file(metadata_filename: StrPath) -> None:
    packages = sorted(f"{each.name}=={each.version}" for each in importlib.metadata.distributions())
    metadata = {
        "hardware": {"machine": platform.machine(), "processors": os.cpu_count()},
        "environment": {"system": platform.platform(), "python": platform.python_version(), "requirements": packages},
    }
    _write(metadata_filename, {"metadata": metadata})


def _write(name: StrPath, document: dict[str, Any]) -> None:
    file = Path(os.fspath(name).removesuffix(".json") + ".json")
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"schema_version": _SCHEMA_VERSION, **document}, default=lambda each: each.tolist()))
