"""Hands a campaign to the engine: a file as it is, or a dict as a file in a private folder."""

import contextlib
import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import callbacks, engine
from .arrays import HostArray, type_name
from .engine import StrPath
from .errors import Error, InputError

Campaign = StrPath | Mapping[str, Any]


def run(
    command: str, campaign: Campaign, files: Mapping[str, str] | None, words: Sequence[str], progress: bool | None
) -> Any:
    """Gives the JSON of a command that reads a campaign."""
    if not isinstance(campaign, Mapping):
        if files:
            raise InputError("`files` is for a campaign that is a dict; put them beside the campaign's file")
        return engine.ask(command, words, [campaign], progress=progress)
    with tempfile.TemporaryDirectory(prefix="warptune-") as private:
        folder = Path(private, "campaign")
        folder.mkdir()
        for name, text in (files or {}).items():
            if Path(name).name != name:
                raise InputError(f"files: {name!r} is not a plain file name")
            if not isinstance(text, str):
                raise InputError(f"files: {name} is a {type(text).__name__}; give its text")
            (folder / name).write_text(text, encoding="utf-8")
        with _written(campaign, folder) as (file, listener):
            try:
                return engine.ask(
                    command, [*words, f"--base={Path.cwd()}"], [file], progress=progress, callbacks=listener
                )
            except Error as error:
                # The message goes on to name the key, and the user has never seen this file.
                message = re.sub(rf"{re.escape(str(file))}(:\d+)*: ", "", str(error))
                error.args = (message.replace(f"{folder}{os.sep}", ""),)
                raise


@contextlib.contextmanager
def _written(campaign: Mapping[str, Any], folder: Path) -> Iterator[tuple[Path, callbacks.Callbacks | None]]:
    document = dict(campaign)
    for key in ("arguments", "constants"):
        if isinstance(document.get(key), list | tuple):
            document[key] = [_with_files(item, folder, key) for item in document[key]]
    functions: dict[str, Callable[..., Any]] = {}
    if callable(document.get("inputs")):
        functions["inputs"], document["inputs"] = document["inputs"], f"{callbacks.FILE}:inputs"
    verify = document.get("verify")
    if isinstance(verify, Mapping) and callable(verify.get("reference")):
        functions["reference"] = verify["reference"]
        document["verify"] = {**verify, "reference": f"{callbacks.FILE}:reference"}
    file = folder / "campaign.json"
    file.write_text(json.dumps(_plain(document, ""), indent=1, ensure_ascii=False), encoding="utf-8")
    if not functions:
        yield file, None
        return
    with contextlib.closing(callbacks.Callbacks(functions, folder.parent)) as listener:
        (folder / callbacks.FILE).write_text(listener.source())
        yield file, listener


def _with_files(argument: Any, folder: Path, within: str) -> Any:
    """Saves an argument's `data`, and an array that is given as `expected`. Its type is then theirs by default."""
    if not isinstance(argument, Mapping):
        return argument
    written = dict(argument)
    label = f"{within}.{written.get('name')}"
    if not isinstance(written.get("type", ""), str):
        written["type"] = type_name(getattr(written["type"], "__name__", str(written["type"])))
    if "data" in written and "file" in written:
        raise InputError(f"{label}: give 'data' or 'file', not both")
    for given, key in (("data", "file"), ("expected", "expected")):
        if given in written and (given == "data" or not isinstance(written[given], str | os.PathLike)):
            array = HostArray.of(written.pop(given), f"{label}.{given}")
            written[key] = f"{''.join(c if c.isalnum() else '.' for c in label)}.{given}.npy"
            if written.setdefault("type", array.type) != array.type and array.raw:
                raise InputError(f"{label}.{given} holds {array.type}, but its type is {written['type']}")
            array.save(folder / written[key])
    if isinstance(written.get("fields"), list | tuple):
        written["fields"] = [_with_files(field, folder, label) for field in written["fields"]]
    return written


def _plain(value: Any, where: str) -> Any:
    """What JSON has in place of a path, a range, or a number or small array of NumPy's. `where` is the value's key."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item, f"{where}.{key}".removeprefix(".")) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item, where) for item in value]
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, str | int | float | None):
        return value
    if callable(value):
        raise InputError(f"{where}: only inputs and verify.reference can be functions; write an expression as a string")
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InputError(f"{where}: a campaign cannot hold a {type(value).__name__}")
