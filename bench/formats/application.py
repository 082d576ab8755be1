#!/usr/bin/env python3
"""Tunes configs/application on this GPU, exports its header, builds it, and sets its times beside those of tuning.

usage: application.py [OUT], with warptune and nvcc on the PATH. Fails if a config differs, or a time by over 5%.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parents[2] / "configs/application"


def run(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def main(work, out):
    data = ["--data", work / "data"]
    targets = json.loads(run("warptune", "tune", EXAMPLE / "saxpy.yaml", *data, "--json"))["targets"]
    run("warptune", "export", "saxpy", "--format", "header", "-o", out / "tuned.h", *data)
    run("nvcc", "-O2", "-arch", targets[0]["arch"], "-I", out, EXAMPLE / "main.cu", "-o", work / "saxpy")
    agreed = True
    for target in targets:
        best, n = target["best"], target["size"]["n"]
        config, here = run(work / "saxpy", str(n)).splitlines()[:2]
        gap = float(here.split()[0]) / best["time_us"] - 1
        same = config == ",".join(f"{name}={value}" for name, value in best["config"].items())
        print(
            f"n={n}: {config}{'' if same else ' (NOT the winner)'}: tuned {best['time_us']:.3f} us; {here}; {gap:+.1%}"
        )
        agreed &= same and abs(gap) <= 0.05
    return 0 if agreed else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder), Path(sys.argv[1] if len(sys.argv) > 1 else folder)))
