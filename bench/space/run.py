#!/usr/bin/env python3
"""Times building the gemm and hotspot spaces against Kernel Tuner, and sampling spaces of 10^12 combinations."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
NAMES = "ABCDEFGHIJKL"
# Twelve parameters, each from 1 to 10.
HUGE = {
    "tiles that divide": ["A * B <= 32", "C % D == 0", "E % F == 0", "A * C * E <= 200", "G <= H or I == 1"],
    "one chain": [" <= ".join(NAMES)],
    "one sum": [" + ".join(NAMES) + " == 20"],
    "one product": [" * ".join(NAMES) + " == 5040"],
    "a ring of divisors": [f"{a} % {b} == 0 or {b} % {a} == 0" for a, b in zip(NAMES, NAMES[1:] + "A", strict=True)],
    "products of products": ["A * B * C * D == E * F * G * H", "(A + E) * I * J <= 64", "K * L % B == 0"],
}


def write(file, names, conditions):
    space = {
        "TuningParameters": [{"Name": name, "Type": "int", "Values": "list(range(1, 11))"} for name in names],
        "Conditions": [{"Expression": condition} for condition in conditions],
    }
    file.write_text(json.dumps({"ConfigurationSpace": space}))
    return file


def measure(command, environment, repeats):
    """The variants, the median wall and processor seconds, and the most MiB, over fresh processes."""
    runs = []
    for _ in range(repeats):
        child = subprocess.Popen(command, env={**os.environ, **environment}, stdout=subprocess.PIPE, text=True)
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            sys.exit(f"{command} failed")
        runs.append([*map(float, printed.split()), usage.ru_maxrss / 1024])
    variants, wall, processor, memory = zip(*runs, strict=True)
    return int(variants[0]), statistics.median(wall), statistics.median(processor), max(memory)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("t1", type=Path, help="a folder with gemm_milo.json and hotspot_milo.json")
    parser.add_argument("--python", default=sys.executable, help="one that can import kernel_tuner")
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()

    subprocess.run([ROOT / "warptune", "--version"], check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        jars = f"{ROOT}/target/dist/lib/*"
        subprocess.run(["javac", "-proc:none", "-cp", jars, "-d", scratch, HERE / "Build.java"], check=True)
        tiny = write(scratch / "tiny.json", "AB", ["A * B <= 8", "A % B == 0 or 1 < A + B < 4"])

        def ours(mode, file):
            # A main class among the launcher's options runs in place of warptune's, under the same JVM settings.
            main_class = f"-cp {scratch}:{jars} Build {mode} {tiny} {file}"
            return measure([ROOT / "warptune"], {"WARPTUNE_JAVA_OPTS": main_class}, options.repeats)

        print("| space | variants | warptune, s (processor) | Kernel Tuner, s (processor) | times faster |")
        for space in ("gemm", "hotspot"):
            file = options.t1 / f"{space}_milo.json"
            variants, wall, processor, _ = ours("list", file)
            theirs = measure([options.python, HERE / "peer.py", tiny, file], {}, options.repeats)
            if theirs[0] != variants:
                sys.exit(f"{space}: we list {variants} variants, and Kernel Tuner {theirs[0]}")
            times = f"{wall:.3f} ({processor:.2f}) | {theirs[1]:.3f} ({theirs[2]:.2f})"
            print(f"| {space} | {variants:,} | {times} | {theirs[1] / wall:.1f} |", flush=True)

        print("\n| constraints | variants drawn | s (processor) | peak MiB |")
        for kind, conditions in HUGE.items():
            variants, wall, processor, memory = ours("sample", write(scratch / "huge.json", NAMES, conditions))
            print(f"| {kind} | {variants:,} | {wall:.2f} ({processor:.2f}) | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
