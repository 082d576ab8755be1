"""Runs one command of the Java engine, and leaves no process behind."""

import contextlib
import json
import os
import selectors
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .callbacks import Callbacks
from .errors import Error, InputError, MachineError, NoAnswerError, warn
from .progress import NOTE, PROGRESS, Progress

_ERROR_PREFIX, _WARNING_PREFIX = "warptune: ", "warning: "
_ERRORS: dict[int, type[Error]] = {1: NoAnswerError, 2: InputError, 3: MachineError}
# The engine gives itself 15 s to store what it has measured.
_STOP_SECONDS = 20

StrPath = str | os.PathLike[str]


def launcher() -> Path:
    """The engine that this package holds, or else that of its checkout, or else the one on the PATH."""
    package = Path(__file__).resolve().parent
    for candidate in (package / "runtime" / "bin" / "warptune", package.parent.parent.parent / "warptune"):
        if candidate.is_file():
            return candidate
    # This package's own command must not start itself.
    if (found := shutil.which("warptune")) and Path(found).resolve() != Path(sys.argv[0]).resolve():
        return Path(found)
    raise MachineError("this package holds no engine, and there is none on the PATH; install the wheel")


def engine_environment() -> dict[str, str]:
    """This process's variables. A campaign's functions run in this Python, unless the user has named another."""
    return {**os.environ, "WARPTUNE_PYTHON": os.environ.get("WARPTUNE_PYTHON") or sys.executable}


def options(**values: object) -> list[str]:
    """Options for the command line. None and False are left out, and a list or a dict gives one for each item."""
    words = []
    for name, value in values.items():
        option = "--" + name.replace("_", "-")
        if value is True:
            words.append(option)
        elif isinstance(value, Mapping):
            words += [f"{option}={key}={_size(item)}" for key, item in value.items()]
        elif isinstance(value, list | tuple):
            words += [f"{option}={item}" for item in value]
        elif value is not None and value is not False:
            words.append(f"{option}={value}")
    return words


def _size(value: object) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    return f"[{', '.join(map(str, value))}]" if isinstance(value, list | tuple | range) else str(value)


@dataclass(frozen=True)
class Store:
    """Where results are: a data folder, or a coordinator. The defaults are those of the command line."""

    data: StrPath | None = None
    server: str | None = None
    token_file: StrPath | None = None
    ignores_named_server: bool = False

    def __post_init__(self) -> None:
        # A run is still asked about after a change of the working folder.
        for name in ("data", "token_file"):
            if path := getattr(self, name):
                object.__setattr__(self, name, Path(path).absolute())

    def ask(self, command: str, *operands: str, verdict: str | None = None, **values: object) -> Any:
        hidden = {"WARPTUNE_SERVER": ""} if self.ignores_named_server else {}
        return ask(command, self.options() + options(**values), operands, variables=hidden, verdict=verdict)

    def options(self) -> list[str]:
        return options(data=self.data, server=self.server, token_file=self.token_file)


def ask(
    command: str,
    words: Sequence[str],
    operands: Sequence[StrPath],
    *,
    progress: bool | None = False,
    callbacks: Callbacks | None = None,
    variables: Mapping[str, str] | None = None,
    verdict: str | None = None,
) -> Any:
    """Gives the command's JSON.

    `verdict` names a key of a document that is an answer even with exit status 1, as a regression is.
    At Ctrl-C the engine stores what it has measured, and then the KeyboardInterrupt goes on.
    """
    environment = engine_environment() | {"WARPTUNE_CLIENT": str(os.getpid())}
    environment |= {**(variables or {}), **(callbacks.environment if callbacks else {})}
    line = [str(launcher()), command, "--json", *words, "--", *(os.fspath(each) for each in operands)]
    display = Progress(progress)
    with tempfile.TemporaryFile() as output:
        try:
            # In a session of its own, so that Ctrl-C reaches it only through us, and its children can be found.
            process = subprocess.Popen(
                line,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            raise MachineError(f"cannot start the engine: {error}") from error
        with process:
            try:
                complaint, cautions = _follow(process, display, callbacks)
            finally:
                _stop(process)
                display.erase()
        output.seek(0)
        text = output.read().decode()
    for caution in cautions:
        warn(caution)
    status = process.returncode
    if status == 0 or (status == 1 and verdict and not complaint and verdict in text):
        return json.loads(text)
    if status not in _ERRORS:
        how = f"was killed by {signal.Signals(-status).name}" if status < 0 else f"ended with status {status}"
        raise MachineError(f"the engine {how}. What it had measured is stored, and the same call goes on from there")
    cause = callbacks.failure if callbacks and "raised an exception" in complaint else None
    raise _ERRORS[status](complaint or f"the engine ended with status {status}") from cause


def _follow(process: subprocess.Popen[bytes], display: Progress, callbacks: Callbacks | None) -> tuple[str, list[str]]:
    """Shows the engine's stderr until it ends. Gives its error message, if it has one, and its warnings."""
    complaint: list[str] = []
    cautions: list[str] = []
    for line in _lines(process, callbacks):
        if line.startswith(_ERROR_PREFIX) or (complaint and not line.startswith((PROGRESS, NOTE))):
            complaint.append(line)
        elif line.startswith(_WARNING_PREFIX):
            cautions.append(line.removeprefix(_WARNING_PREFIX))
        else:
            display.show(line)
    return "\n".join(complaint).removeprefix(_ERROR_PREFIX), cautions


def _lines(process: subprocess.Popen[bytes], callbacks: Callbacks | None) -> Iterator[str]:
    """The lines of the engine's stderr. Between them, its calls are answered."""
    assert process.stderr is not None
    unfinished = b""
    with selectors.DefaultSelector() as selector:
        selector.register(process.stderr, selectors.EVENT_READ)
        if callbacks:
            selector.register(callbacks.listener, selectors.EVENT_READ, callbacks)
        # A child of a killed engine may keep the pipe open, so the end of the pipe is not waited for.
        while (ready := selector.select(0.2)) or process.poll() is None:
            for key, _ in ready:
                if key.data:
                    key.data.answer()
                    continue
                chunk = os.read(key.fd, 1 << 16)
                if not chunk:
                    process.wait()
                    return
                *lines, unfinished = (unfinished + chunk).split(b"\n")
                yield from (each.decode(errors="replace") for each in lines)


def _stop(process: subprocess.Popen[bytes]) -> None:
    try:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_STOP_SECONDS)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
