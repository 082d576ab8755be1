#!/usr/bin/env python3
"""Checks that ten times the usual campaign takes at most 12 times as long.

The usual campaign is configs/lookup/lookup.yaml, with 1,152 variants. One more parameter, COPY, multiplies it. Each
figure is of a whole `tune` command on an empty store.

With --gpu every variant is compiled, verified and timed, and COPY changes the machine code so that none is shared.
Otherwise a recording answers, at the pace of a GPU; and then at once, on campaigns ten times larger still, where the
coordinator's own cost has nothing to hide behind.
"""

import argparse
import itertools
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
USUAL = 1152
MOST_RATIO = 12


def edited(name, old, new):
    text = (ROOT / "configs/lookup" / name).read_text()
    if old not in text:
        sys.exit(f"{name} no longer has {old!r}")
    return text.replace(old, new, 1)


def recording(copies):
    names = ["COPY", "BLOCK", "VEC", "UNROLL", "PLACEMENT"]
    values = [range(copies), range(32, 1025, 32), [1, 2, 4], [1, 2, 4, 8], ["constant", "shared", "l1"]]
    cache = {
        ",".join(map(str, config)): dict(zip(names, config, strict=True), time=1 + place * 7919 % 100003 / 1000)
        for place, config in enumerate(itertools.product(*values))
    }
    return json.dumps({"device_name": "replayed", "tune_params_keys": names, "cache": cache})


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def tune(warptune, copies, delay):
    """Gives the seconds that it took. With no delay, it runs on the GPU."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "lookup.yaml").write_text(
            edited("lookup.yaml", "parameters:\n", f"parameters:\n  COPY: range({copies})\n")
        )
        (folder / "lookup.cu").write_text(
            edited(
                "lookup.cu",
                "#pragma unroll\n    for (int u",
                "    if (count == 1 + COPY) return;\n#pragma unroll\n    for (int u",
            )
        )
        device = []
        if delay:
            (folder / "recording.json").write_text(recording(copies))
            device = ["--device", "replay:recording.json", "--replay-delay", delay]
        processor, began = processor_seconds(), time.monotonic()
        done = subprocess.run(
            [warptune, "tune", "lookup.yaml", "--data", "data", "--json", *device],
            cwd=folder,
            env={key: value for key, value in os.environ.items() if not key.startswith("WARPTUNE_")},
            capture_output=True,
            text=True,
            timeout=900,
            check=False,
        )
        seconds = time.monotonic() - began
    if done.returncode or json.loads(done.stdout)["targets"][0]["counts"]["passed"] != USUAL * copies:
        sys.exit(done.stdout[:2000] + done.stderr[-2000:])
    print(f"  {USUAL * copies:7,} variants: {seconds:5.1f} s, {processor_seconds() - processor:5.1f} CPU seconds")
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warptune", type=Path, default=ROOT / "warptune")
    parser.add_argument("--gpu", action="store_true")
    options = parser.parse_args()
    warptune = options.warptune.resolve()
    # Keeps a build, and the first reading of the jars, out of the smaller campaign's time.
    subprocess.run([warptune, "--version"], check=True)
    met = True
    for copies, delay in [(1, None)] if options.gpu else [(1, "4ms"), (10, "0ms")]:
        print(f"replayed at {delay} a variant" if delay else "on the GPU", flush=True)
        usual = tune(warptune, copies, delay)
        ratio = tune(warptune, 10 * copies, delay) / usual
        print(f"  {ratio:.1f} times as long (target at most {MOST_RATIO})", flush=True)
        met &= ratio <= MOST_RATIO
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
