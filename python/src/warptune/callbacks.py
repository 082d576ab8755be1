"""Lets a campaign's `inputs` and reference be functions of this process, such as those of a notebook.

The engine runs functions from a file, in a child process. The file that it is given here forwards each call back to
us over a socket in a private folder.
"""

import hashlib
import inspect
import marshal
import os
import pickle
import socket
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from .arrays import HostArray
from .errors import InputError

FILE = "warptune_callbacks.py"
_ADDRESS = "WARPTUNE_CALLBACKS"


class Callbacks:
    """Answers calls of the functions that it is given by name. `folder` lasts as long as it does."""

    def __init__(self, functions: Mapping[str, Callable[..., Any]], folder: Path) -> None:
        self._functions = functions
        self._folder = folder
        self.failure: Exception | None = None
        self.listener = socket.socket(socket.AF_UNIX)
        # The socket is bound through the folder's descriptor, since an address has room for only 107 characters.
        self._descriptor = os.open(folder, os.O_RDONLY)
        self.listener.bind(f"/proc/self/fd/{self._descriptor}/socket")
        self.listener.listen()
        self.environment = {_ADDRESS: str(folder), "WARPTUNE_PACKAGE": str(Path(__file__).parent.parent)}

    def close(self) -> None:
        self.listener.close()
        os.close(self._descriptor)

    def source(self) -> str:
        """The forwarding file. It changes when a function's code does, which makes stored results stale."""
        lines = ["import os, sys", "sys.path.append(os.environ['WARPTUNE_PACKAGE'])", f"from {__name__} import forward"]
        for name, function in self._functions.items():
            parameters = _parameters(function, name)
            lines.append(f"{name} = forward({name!r}, {parameters!r})  # {_fingerprint(function)}")
        return "\n".join(lines) + "\n"

    def answer(self) -> None:
        """Serves the call that is waiting."""
        connection, _ = self.listener.accept()
        with connection, connection.makefile("rwb") as stream:
            name, positional, keywords = pickle.load(stream)
            reply: object
            try:
                reply = self._saved(self._functions[name](*positional, **keywords))
            except Exception as error:  # noqa: BLE001 - the engine decides whether it needs this call
                self.failure = error
                frames = error.__traceback__ and error.__traceback__.tb_next
                reply = RemoteError("".join(traceback.format_exception(type(error), error, frames)))
            pickle.dump(reply, stream)

    def _saved(self, returned: Any) -> object:
        """Arrays go as files, so that the other process need not import the library that made them."""
        if not isinstance(returned, Mapping):
            return None if returned is None else self._file(returned, 0, "what the function returned")
        return {name: self._file(array, place, str(name)) for place, (name, array) in enumerate(returned.items())}

    def _file(self, array: Any, place: int, what: str) -> object:
        if isinstance(array, int | float | list):
            return array
        file = self._folder / f"returned-{place}.npy"
        file.unlink(missing_ok=True)
        copy = HostArray.of(array, what)
        copy.save(file)
        return file, copy.type if copy.raw else None


class RemoteError(Exception):
    """Carries the traceback of a function that ran in the other process, which the engine shows in place of its own."""

    @property
    def remote_traceback(self) -> str:
        return str(self)


def forward(name: str, parameters: list[tuple[str, int, bool]]) -> Callable[..., Any]:
    """In the engine's child: a function that takes these parameters, and calls the one in the client."""
    import numpy as np

    def loaded(reply: object) -> object:
        if not isinstance(reply, tuple):
            return reply
        array, raw_type = np.load(reply[0]), reply[1]
        # The engine's runner reads the type of raw bytes from the name of their one field.
        return array.view([(raw_type, array.dtype)]) if raw_type else array

    def call(*positional: Any, **keywords: Any) -> Any:
        folder = os.open(os.environ[_ADDRESS], os.O_RDONLY)
        with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rwb") as stream:
            connection.connect(f"/proc/self/fd/{folder}/socket")
            os.close(folder)
            pickle.dump((name, positional, keywords), stream, pickle.HIGHEST_PROTOCOL)
            stream.flush()
            reply = pickle.load(stream)
        if isinstance(reply, RemoteError):
            raise reply
        return {key: loaded(each) for key, each in reply.items()} if isinstance(reply, dict) else loaded(reply)

    empty = inspect.Parameter.empty
    call.__dict__["__signature__"] = inspect.Signature(
        [inspect.Parameter(name, kind, default=empty if needed else None) for name, kind, needed in parameters]  # type: ignore[arg-type]
    )
    return call


def _parameters(function: Callable[..., Any], what: str) -> list[tuple[str, int, bool]]:
    """The name and kind of each, and whether it has no default. A module of PyTorch's takes what its `forward` does."""
    try:
        declared = inspect.signature(getattr(function, "forward", function)).parameters.values()
    except ValueError:
        raise InputError(f"{what}: {function!r} does not name its parameters; call it from a lambda") from None
    return [(each.name, int(each.kind), each.default is each.empty) for each in declared]


def _fingerprint(function: Callable[..., Any]) -> str:
    try:
        text = inspect.getsource(function).encode()
    except (OSError, TypeError):
        code = getattr(function, "__code__", None)
        text = marshal.dumps((code.co_code, code.co_names)) if code else type(function).__qualname__.encode()
    return hashlib.sha256(text).hexdigest()
