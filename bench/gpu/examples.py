"""Runs one of Kernel Tuner's own examples, under warptune with only its imports changed, or as it is.

KERNEL_TUNER_EXAMPLES names the `examples` folder of a checkout of Kernel Tuner 1.4, which is not part of this project.
KERNEL_TUNER_ONLY may hold patterns such as `cuda/vector_add*`, separated by spaces, to choose among the examples.
KERNEL_TUNER_SECONDS is the time after which an example is stopped, 300 by default.
"""

import fnmatch
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

DEADLINE_SECONDS = float(os.environ.get("KERNEL_TUNER_SECONDS", "300"))
STOP_SECONDS = 5


@dataclass(frozen=True)
class Outcome:
    example: str
    verified: bool
    seconds: float
    message: str
    finished: bool


def checkout():
    if "KERNEL_TUNER_EXAMPLES" not in os.environ:
        raise RuntimeError("set KERNEL_TUNER_EXAMPLES to the examples folder of a checkout of Kernel Tuner")
    return Path(os.environ["KERNEL_TUNER_EXAMPLES"])


def chosen(session):
    patterns = os.environ.get("KERNEL_TUNER_ONLY", "cuda/vector_add.py" if session.smoke else "*").split()
    everything = sorted(str(file.relative_to(checkout())) for file in checkout().rglob("*.py"))
    return [name for name in everything if any(fnmatch.fnmatch(name, pattern) for pattern in patterns)]


def with_our_imports(script):
    script = re.sub(r"(?m)^(\s*)import kernel_tuner *$", r"\1import kernel_tuner as kernel_tuner", script)
    return re.sub(r"(?m)^(\s*(?:from|import)) kernel_tuner\b", r"\1 warptune.kernel_tuner", script)


def attempt(session, name, seconds=DEADLINE_SECONDS, ours=True):
    """Runs an example in a copy of its folder, since examples write files."""
    folder = session.folder()
    script = shutil.copytree((checkout() / name).parent, folder / "work") / Path(name).name
    environment = dict(os.environ)
    if ours:
        script.write_text(with_our_imports(script.read_text()))
        environment |= session.python | {"WARPTUNE_DATA": str(folder / "data")}
        # Some examples search one space twice. The session's cache of binaries starts empty.
        del environment["WARPTUNE_BINARY_CACHE_MIB"]
    # The engine's arrays are large, and would be left behind by an example that is stopped.
    environment["TMPDIR"] = str(folder)
    runner = ["-m", "pytest", "-q"] if script.name.startswith("test_") else []
    started = time.monotonic()
    with (folder / "output").open("w") as output:
        process = subprocess.Popen(
            [sys.executable, *runner, script.name], cwd=script.parent, env=environment, stdout=output, stderr=output
        )
    finished = ends_within(process, seconds)
    took = time.monotonic() - started
    if not finished:
        process.send_signal(signal.SIGINT)
        if not ends_within(process, STOP_SECONDS):
            process.kill()
            process.wait()
    text = (folder / "output").read_text(errors="replace")
    shutil.rmtree(folder, ignore_errors=True)
    tuner = "warptune" if ours else "Kernel Tuner"
    session.log(f"$ {name} on {tuner}\nexit {process.returncode} after {took:.1f} s\n{text[-3000:]}\n")
    against = re.findall(r"(?m)^Best for .*, verified against (\w+):", text)
    if not finished:
        # Kernel Tuner prints a line for each result.
        message = f"stopped after {seconds:.0f} s" + ("" if ours else f", with {text.count(' time=')} results")
    elif process.returncode:
        errors = re.findall(r"(?m)^(?:E +)?([\w.]*(?:Error|Exception)\b.*)", text)
        message = errors[-1] if errors else f"exit status {process.returncode}: {' '.join(text[-200:].split())}"
    elif against:
        message = f"verified against {', '.join(sorted(set(against)))}"
    else:
        message = f"tunes nothing; {text.strip().splitlines()[-1] if text.strip() else 'it ran to its end'}"
    succeeded = finished and process.returncode == 0
    return Outcome(name, succeeded and bool(against) and "nothing" not in against, took, message, succeeded)


def ends_within(process, seconds):
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return False
    return True
