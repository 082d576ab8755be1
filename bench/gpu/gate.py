#!/usr/bin/env python3
"""Counts the false alarms and the misses of `gate` and of `compare --previous` on one GPU.

Needs only Python. A gate starts from an empty store, as in CI, unless its section says otherwise. Each section's
function gives its method. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from processes import Command
from sheet import Sheet

HERE = Path(__file__).resolve().parent
CHAIN = HERE / "kernels" / "gate.yaml"
SCALE = "rsqrtf(ss / HIDDEN + eps)"
ONE_SIZE = ("--size", "tokens=64", "--size", "hidden=4096")


class Trials:
    def __init__(self, arguments, scratch):
        self.arguments = arguments
        self.scratch = scratch
        self.rms = arguments.rms.absolute()
        self.files = {}
        self.stores = {}

    def folder(self):
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def log(self, text):
        with (self.arguments.out / "commands.log").open("a") as log:
            print(text, file=log)

    def warptune(self, *words, data=None, check=False):
        words = (self.arguments.warptune.absolute(), *words, "--json", "--data", data or self.folder())
        return Command(words, {}, self.folder(), self.log).finish(check)

    def saved(self, campaign):
        if campaign not in self.files:
            self.files[campaign], self.stores[campaign] = self.folder() / "gate.json", self.folder()
            self.warptune("gate", campaign, "--write", self.files[campaign], data=self.stores[campaign], check=True)
        return self.files[campaign]

    def edited(self, campaign, *replacements):
        folder = self.folder()
        source = campaign.with_suffix(".cu").read_text()
        for old, new in replacements:
            if source.count(old) != 1:
                raise ValueError(f"{campaign.stem}.cu does not have {old!r} exactly once")
            source = source.replace(old, new)
        (folder / campaign.name).with_suffix(".cu").write_text(source)
        return shutil.copy(campaign, folder)

    def gates(self, count, campaign, original, *flags):
        file = self.saved(original)
        with ThreadPoolExecutor(self.arguments.at_once) as pool:
            return list(pool.map(lambda _: self.warptune("gate", campaign, "--against", file, *flags), range(count)))


def changes(runs):
    return [change for run in runs for change in run.document["changes"]]


def fails_as(run, finding):
    return run.status == 1 and {change["finding"] for change in changes([run])} == {finding}


def count_alarms(sheet, command, runs):
    sheet.details[command] = [run.document for run in runs]
    sheet.add(f"{command}: runs of {len(runs)} with an alarm", sum(run.status != 0 for run in runs), at_most=0)
    sheet.add(
        f"{command}: largest ratio at any size, % above 1", 100 * (max(change["ratio"] for change in changes(runs)) - 1)
    )


def unchanged(trials, sheet):
    """All 18 sizes of rms.yaml, against a file written from the same source.

    One gate in four tunes afresh, all in one store, and is followed by `compare --previous`. The other three reuse a
    copy of its results, and time the winners again in processes of their own.
    """
    file = trials.saved(trials.rms)
    data = trials.stores[trials.rms]
    gates, comparisons, tuned = [], [], []
    with ThreadPoolExecutor(trials.arguments.at_once) as pool:
        for _ in range(trials.arguments.runs // 4):
            fresh = pool.submit(trials.warptune, "gate", trials.rms, "--against", file, "--fresh", data=data)
            fresh.result()
            comparisons.append(trials.warptune("compare", "rms", "--previous", data=data))
            tuned.append(trials.warptune("status", "rms", data=data, check=True).document["targets"])
            gates.append(fresh)
            for _ in range(3):
                copy = shutil.copytree(data, trials.folder() / "data")
                gates.append(pool.submit(trials.warptune, "gate", trials.rms, "--against", file, data=copy))
    count_alarms(sheet, "gate", [gate.result() for gate in gates])
    count_alarms(sheet, "compare --previous", comparisons)
    judge_intervals(sheet, [[target["baseline"] for target in size] for size in zip(*tuned, strict=True)])


def judge_intervals(sheet, baselines):
    sheet.details["baselines"] = baselines
    times = [[pick["time_us"] for pick in size] for size in baselines]
    sheet.add("widest range of a baseline of the 9 shortest, us", max(max(us) - min(us) for us in sorted(times)[:9]))
    covered = [
        pick["interval_us"][0] <= statistics.mean(us) <= pick["interval_us"][1]
        for size, us in zip(baselines, times, strict=True)
        for pick in size
    ]
    sheet.add("intervals of the baseline that hold its mean over all runs, %", 100 * statistics.mean(covered))


def harmless(trials, sheet):
    """The three shortest sizes of rms.yaml, after an edit that costs no time.

    One constant differs, so the gate cannot recognise the saved program and has to rely on its times.
    """
    campaign = trials.edited(trials.rms, ("float ss = 0.f;", "float ss = 1e-20f;"))
    count_alarms(sheet, "gate", trials.gates(trials.arguments.runs // 2, campaign, trials.rms, "--size", "tokens=1"))


def planted(trials, sheet):
    """A kernel of about 30 us takes 5.4% more steps, which is 5% more time, since launching takes some as well."""
    campaign = trials.edited(CHAIN, ("STEPS 764", "STEPS 805"))
    runs = trials.gates(trials.arguments.runs, campaign, CHAIN)
    sheet.details["runs"] = [run.document for run in runs]
    caught = sum(fails_as(run, "slower") for run in runs)
    sheet.add(f"runs of {len(runs)} that catch it", caught, at_least=0.95 * len(runs))
    sheet.add("saved kernel, us", statistics.median(change["before"]["time_us"] for change in changes(runs)))
    sheet.add("slowdown, %", 100 * (statistics.median(change["ratio"] for change in changes(runs)) - 1))


def twice(trials, sheet):
    """Each block of rms.cu waits before it ends. The second gate has the store of the first."""
    wait = "for (long long start = clock64(); clock64() - start < 8000;) {}\n  const float s ="
    campaign = trials.edited(trials.rms, ("const float s =", wait))
    data, file = trials.folder(), trials.saved(trials.rms)
    runs = [trials.warptune("gate", campaign, "--against", file, *ONE_SIZE, data=data) for _ in range(2)]
    sheet.add("runs of 2 that fail", sum(fails_as(run, "slower") for run in runs), at_least=2)
    sheet.add("ratio", statistics.mean(change["ratio"] for change in changes(runs)))


def outputs(trials, sheet):
    """rms.cu scales its rows by another factor, in every variant and so in today's reference too."""
    campaign = trials.edited(trials.rms, (SCALE, "rsqrtf(ss / HIDDEN + 1)"))
    (run,) = trials.gates(1, campaign, trials.rms, *ONE_SIZE)
    (change,) = changes([run])
    sheet.details["message"] = change["message"]
    sheet.add("fails, naming the output", int(fails_as(run, "different") and "out[" in change["message"]), at_least=1)


SECTIONS = {section.__name__: section for section in (unchanged, harmless, planted, twice, outputs)}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--warptune", type=Path, required=True, metavar="PATH", help="the unpacked bundle's command")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for gate.json and commands.log")
    parser.add_argument("--rms", type=Path, default=HERE.parents[1] / "configs/traps/rms.yaml", metavar="FILE")
    parser.add_argument("--runs", type=int, default=20, metavar="N", help="at least 4; fewer than 20 for a trial")
    parser.add_argument("--at-once", type=int, default=1, metavar="N", help="how many gates share the GPU")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; the default is all")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    return arguments


def main():
    arguments = parse_arguments()
    arguments.out.mkdir(parents=True, exist_ok=True)
    os.environ.pop("WARPTUNE_SERVER", None)
    sheets = {}
    with tempfile.TemporaryDirectory(prefix="warptune-gate-") as scratch:
        trials = Trials(arguments, Path(scratch))
        for name in arguments.sections or SECTIONS:
            sheets[name] = sheet = Sheet()
            started = time.monotonic()
            try:
                SECTIONS[name](trials, sheet)
            except Exception as error:  # noqa: BLE001 - the other sections still run
                sheet.error = f"{type(error).__name__}: {error}"
            sheet.seconds = time.monotonic() - started
            print(sheet.table(name, judged=True), flush=True)
            (arguments.out / "gate.json").write_text(json.dumps({key: each.document() for key, each in sheets.items()}))
    return int(any(sheet.error or sheet.missed for sheet in sheets.values()))


if __name__ == "__main__":
    sys.exit(main())
