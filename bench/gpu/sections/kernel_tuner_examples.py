"""Runs Kernel Tuner's own examples on warptune, with only their imports changed.

KERNEL_TUNER_EXAMPLES names the `examples` folder of a checkout of Kernel Tuner 1.4, which is not part of this project.
KERNEL_TUNER_ONLY may hold patterns such as `cuda/vector_add*`, separated by spaces, to take the examples in parts.
KERNEL_TUNER_SECONDS is the time for the whole section, 540 by default.

An example counts if it exits 0, tunes at least once, and every winner was verified. Two run at once, each on a store
of its own. That is safe because warptune's processes take turns on a device, but it lengthens each. An example is stopped
at its deadline, and those that seem shortest go first. Then the five that took longest are timed under Kernel Tuner,
one at a time, in the time that remains. It needs PyOpenCL for those in OpenCL.
"""

import fnmatch
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

WANTED = 24
COMPARED = 5
# With more, the examples mostly wait for the GPU.
AT_ONCE = 2
# The part of the section's time that goes to running every example, and the most that one example may take of it.
SURVEY_SHARE, EXAMPLE_SHARE = 0.6, 0.3
STOP_SECONDS = 5
# These have from 29,920 to 1.9 million variants, which no deadline here allows. They run only for their message.
TOO_LARGE = {"cuda/convolution.py", "cuda/sepconv.py", "opencl/sepconv.py"}
TOO_LARGE_SECONDS = 10
# These send gigabytes to the engine many times, or search twice.
SLOW = {"cuda/expdist.py", "cuda/reduction.py", "opencl/reduction.py"}


@dataclass(frozen=True)
class Outcome:
    example: str
    verified: bool
    seconds: float
    message: str
    finished: bool


def with_our_imports(script):
    script = re.sub(r"(?m)^(\s*)import kernel_tuner *$", r"\1import kernel_tuner as kernel_tuner", script)
    return re.sub(r"(?m)^(\s*(?:from|import)) kernel_tuner\b", r"\1 warptune.kernel_tuner", script)


def attempt(session, examples, name, seconds, ours=True):
    """Runs an example in a copy of its folder, since examples write files."""
    if seconds <= 0:
        return Outcome(name, False, 0, "not started: the section's time was used up", False)
    folder = session.folder()
    script = shutil.copytree((examples / name).parent, folder / "work") / Path(name).name
    environment = dict(os.environ)
    if ours:
        script.write_text(with_our_imports(script.read_text()))
        environment |= session.python | {"WARPTUNE_DATA": str(folder / "data")}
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
    session.log(f"$ {name} on {'warptune' if ours else 'Kernel Tuner'}\nexit {process.returncode}\n{text[-3000:]}\n")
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


def run(session, sheet):
    if "KERNEL_TUNER_EXAMPLES" not in os.environ:
        raise RuntimeError("set KERNEL_TUNER_EXAMPLES to the examples folder of a checkout of Kernel Tuner")
    examples = Path(os.environ["KERNEL_TUNER_EXAMPLES"])
    patterns = os.environ.get("KERNEL_TUNER_ONLY", "cuda/vector_add.py" if session.smoke else "*").split()
    total = float(os.environ.get("KERNEL_TUNER_SECONDS", "540"))
    began = time.monotonic()

    def left(share):
        return began + share * total - time.monotonic()

    everything = [str(file.relative_to(examples)) for file in examples.rglob("*.py")]
    names = [name for name in everything if any(fnmatch.fnmatch(name, pattern) for pattern in patterns)]

    def likely_length(name):
        """The more parameters a script has, the larger its space is likely to be."""
        return name in SLOW, len(set(re.findall(r'_param\w*\["(\w+)', (examples / name).read_text()))), name

    def survey(name):
        most = TOO_LARGE_SECONDS if name in TOO_LARGE else EXAMPLE_SHARE * total
        return attempt(session, examples, name, min(most, left(SURVEY_SHARE)))

    with ThreadPoolExecutor(AT_ONCE) as pool:
        outcomes = list(pool.map(survey, sorted(names, key=likely_length)))
    outcomes.sort(key=lambda outcome: outcome.example)
    sheet.details["examples"] = [asdict(outcome) for outcome in outcomes]
    for outcome in outcomes:
        sheet.add(f"{outcome.example}: {outcome.message}; s", float(outcome.seconds))
    verified = sorted((outcome for outcome in outcomes if outcome.verified), key=lambda outcome: -outcome.seconds)
    whole = len(names) == len(everything)
    sheet.add(f"of {len(names)} examples, run to a verified winner", len(verified), at_least=WANTED if whole else None)

    longest = verified[:COMPARED]
    timed = sheet.details["kernel_tuner"] = []
    for place, ours in enumerate(longest):
        # Each may take twice its even share, since some will need less.
        theirs = attempt(session, examples, ours.example, min(1, 2 / (len(longest) - place)) * left(1), ours=False)
        timed.append(asdict(theirs))
        remark = "" if theirs.finished else f" ({theirs.message})"
        sheet.add(f"{ours.example} under Kernel Tuner{remark}; s", float(theirs.seconds))
