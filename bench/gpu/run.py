#!/usr/bin/env python3
"""Measures warptune on one GPU, beside Kernel Tuner and Nsight Compute.

Needs numpy, PyYAML, cuda-bindings, Kernel Tuner 1.4, taskset and ncu, and for some sections PyTorch and Triton. Each module in
sections/ gives its method.
Exits 1 if a section fails or, outside a smoke run, a target is missed.
"""

import argparse
import json
import os
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sections import (
    accuracy,
    check_cost,
    checks,
    compile_only,
    demo,
    drafts,
    earlier_build,
    fleet,
    kernel_tuner_examples,
    kernel_tuner_itself,
    moe,
    one_core,
    one_core_matmul,
    opencl,
    operations,
    reuse,
    search,
    speed,
    ties,
    triton,
    triton_libraries,
    tuned,
    winners,
)
from session import Session
from sheet import Sheet

# speed comes first because it times the very first use of the bundle.
SECTIONS = {
    "speed": speed,
    "demo": demo,
    "winners": winners,
    "checks": checks,
    "check_cost": check_cost,
    "earlier_build": earlier_build,
    "opencl": opencl,
    "operations": operations,
    "tuned": tuned,
    "triton": triton,
    "triton_libraries": triton_libraries,
    "moe": moe,
    "accuracy": accuracy,
    "ties": ties,
    "fleet": fleet,
    "one_core": one_core,
    "one_core_matmul": one_core_matmul,
    "reuse": reuse,
    "compile_only": compile_only,
    "search": search,
    "kernel_tuner_examples": kernel_tuner_examples,
    "kernel_tuner_itself": kernel_tuner_itself,
    "drafts": drafts,
}
# These need another build, or other projects' files.
ONLY_BY_NAME = {"earlier_build", "triton_libraries", "moe", "kernel_tuner_examples", "kernel_tuner_itself", "drafts"}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warptune", type=Path, required=True, metavar="PATH", help="the unpacked bundle's command")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for results, log and recordings")
    parser.add_argument("--smoke", action="store_true", help="run the sections at once and small; figures mean nothing")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; the default is all")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    if not arguments.warptune.is_file():
        parser.error(f"no such command: {arguments.warptune}")
    return arguments


def measure(name, session):
    sheet = Sheet()
    started = time.monotonic()
    if name != "speed" and not session.smoke:
        session.prepare()
    sheet.fill(session, SECTIONS[name].run)
    sheet.seconds = time.monotonic() - started
    return sheet


def main():
    arguments = parse_arguments()
    names = [name for name in SECTIONS if name in (arguments.sections or SECTIONS.keys() - ONLY_BY_NAME)]
    arguments.out.mkdir(parents=True, exist_ok=True)
    sheets = {}
    reporting = threading.Lock()
    with tempfile.TemporaryDirectory(prefix="warptune-bench-", ignore_cleanup_errors=True) as scratch:
        session = Session(arguments.warptune.absolute(), Path(scratch), arguments.out, arguments.smoke)
        machine = {**session.gpu, "cores": len(os.sched_getaffinity(0))}
        print(", ".join(f"{key} {value}" for key, value in machine.items()), flush=True)

        def report(name):
            sheet = measure(name, session)
            with reporting:
                sheets[name] = sheet
                sections = {name: sheet.document() for name, sheet in sheets.items()}
                document = {"machine": machine, "smoke": session.smoke, "sections": sections}
                (arguments.out / "results.json").write_text(json.dumps(document, indent=1) + "\n")
                print(sheet.table(name, judged=not session.smoke), flush=True)

        with ThreadPoolExecutor(len(names) if session.smoke else 1) as pool:
            list(pool.map(report, names))
    return int(any(sheet.error or (sheet.missed and not session.smoke) for sheet in sheets.values()))


if __name__ == "__main__":
    sys.exit(main())
