"""Kernels of Liger-Kernel and flash-linear-attention, unchanged, through capture, tune and apply.

Both must be importable. triton_programs/libraries.py calls them under Triton's autotuner, and then under capture. Each
campaign is widened: its constraints go, and it gets more values for num_warps and num_stages. Its gain is over the fastest
config with the library's own values. The program then runs with the winners. Each of its runs has an empty cache of Triton's.
TRITON_LIBRARY_TESTS may hold pytest's arguments for the libraries' own tests, which then run with the winners too.
"""

import os
import shlex
import sys
from concurrent.futures import ThreadPoolExecutor

import yaml

from session import PROGRAMS

PROGRAM = "triton_programs/libraries.py"
TESTS = "triton_programs/library_tests.py"
WIDER = {"num_warps": [1, 2, 4, 8, 16], "num_stages": [1, 3]}
AT_ONCE = 4


def run(session, sheet):
    before = session.program(PROGRAM)
    folder, winners = session.folder(), session.folder()
    capture = (session.command, "capture", "-o", folder, "--", sys.executable, PROGRAMS / PROGRAM)
    sheet.add("capture, s", session.start(*capture, env={"TRITON_CACHE_DIR": str(session.folder())}).finish().seconds)
    campaigns = sorted(folder.glob("*.yaml"))
    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(lambda file: sheet.fill(session, lambda *_: tune(session, sheet, file, winners)), campaigns))
    sheet.add("kernels with a winner", len(list(winners.glob("*.tuned"))), at_least=8)
    after = session.program(PROGRAM, env={"WINNERS": str(winners)})
    sheet.details.update(before=before, after=after)
    for name in before:
        sheet.add(f"{name}: first call before, s", before[name]["first_s"])
        sheet.add(f"{name}: first call after, s", after[name]["first_s"])
        sheet.add(f"{name}: right", int(after[name]["right"]), at_least=1)
    if tests := os.environ.get("TRITON_LIBRARY_TESTS"):
        ended = sheet.details["tests"] = session.program(TESTS, winners, *shlex.split(tests))
        sheet.add("the libraries' own tests: exit status", ended["status"], at_most=0)
        sheet.add("the libraries' own tests: kernels that ran with a winner", len(ended["served"]))


def tune(session, sheet, file, winners):
    campaign = yaml.safe_load(file.read_text())
    campaign.pop("constraints", None)
    listed = dict(campaign["parameters"])
    for name, values in WIDER.items():
        campaign["parameters"][name] = sorted({*campaign["parameters"][name], *values})
    file.write_text(yaml.safe_dump(campaign, sort_keys=False))
    data = ("--data", session.folder())
    target = sheet.details[file.stem] = session.warptune("tune", file, "--json", *data).target
    sheet.add(f"{file.stem}: of {sum(target['counts'].values())} configs, passed", target["counts"]["passed"])
    session.warptune("export", file.stem, "--format", "tuned", "-o", winners / f"{file.stem}.tuned", *data)
    narrow_us = min(
        row["time_us"]
        for row in session.warptune("results", file.stem, "--json", *data).document
        if row["status"] == "passed" and all(row["config"][name] in values for name, values in listed.items())
    )
    sheet.add(f"{file.stem}: gain from the wider space", narrow_us / target["best"]["time_us"])
