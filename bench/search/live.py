#!/usr/bin/env python3
"""How full a live search keeps 16 compilers, beside an exhaustive run. Needs a C compiler, and no GPU.

The compiler is a script that sleeps for 0.5 to 1.5 s and then copies a library built beforehand, so a small machine can
stand for one with 16 cores. It logs when it starts and ends. The figure is the mean number of compilers at work, from
the first start to the last end.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

COMPILER = """#!/bin/bash
if ! grep -qs 'define A ' "$3"; then exec cc "$@"; fi
began=$EPOCHREALTIME
sleep $((500 + RANDOM % 1000))e-3
if [ -f {folder}/built.so ]; then cp {folder}/built.so "$2"; else cc "$@" && cp "$2" {folder}/$$ && mv {folder}/$$ {folder}/built.so; fi
echo $began $EPOCHREALTIME >>{folder}/log
"""
CAMPAIGN = """name: grid
kernel: {source: grid.c, function: grid, options: ["-DN=${n}"]}
sizes: {n: 1}
parameters: {A: range(60), B: range(60)}
arguments:
  - {name: out, type: int32, length: 1, output: true}
verify: {other_sizes: false}
"""
RUNS = {
    "exhaustive, 200 variants": ("--strategy", "exhaustive", "--budget", "200"),
    "--budget 100": ("--budget", "100"),
    "--budget auto": ("--budget", "auto"),
    "--budget 100 at 7 sizes that share no binary": ("--budget", "100", "--size", "n=[1,2,3,4,5,6,7]"),
}


def at_work(warptune, flags):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "slow-cc").write_text(COMPILER.format(folder=folder))
        (folder / "slow-cc").chmod(0o755)
        (folder / "grid.c").write_text("void grid(int *out) { *out = 0 * A * B; }\n")
        (folder / "grid.yaml").write_text(CAMPAIGN)
        environment = os.environ | {
            "CC": str(folder / "slow-cc"),
            "WARPTUNE_BINARY_CACHE_MIB": "0",
            # The CPU's back end compiles on half of the processors.
            "WARPTUNE_JAVA_OPTS": "-XX:ActiveProcessorCount=32",
        }
        command = [warptune, "tune", "grid.yaml", "--data", "data", *flags]
        subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
        spans = [[float(word) for word in line.split()] for line in (folder / "log").read_text().splitlines()]
    starts, ends = zip(*spans, strict=True)
    return (sum(ends) - sum(starts)) / (max(ends) - min(starts))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warptune", type=Path, default=Path(__file__).resolve().parents[2] / "warptune")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    for name, flags in RUNS.items():
        mean = statistics.fmean(at_work(options.warptune.resolve(), flags) for _ in range(options.runs))
        print(f"{name}: {mean:.1f} of 16 compilers at work", flush=True)


if __name__ == "__main__":
    main()
