"""Kernel durations from Nsight Compute, which runs this file as the program to profile.

Clocks are left alone and caches are flushed before each launch, as warptune does by default.
"""

import csv
import pickle
import statistics
import sys

import device
from harness import Rig

METRIC = "gpu__time_duration.sum"


def durations(session, campaigns, variant, launches):
    """The median duration of one variant at each campaign's size, in us."""
    folder = session.folder()
    (folder / "job").write_bytes(pickle.dumps((campaigns, variant, launches)))
    conditions = ("--clock-control", "none", "--cache-control", "all")
    selection = ("--kernel-name", campaigns[0].function, "--metrics", METRIC)
    output = ("--csv", "--print-units", "base", "--log-file", folder / "csv")
    program = (sys.executable, __file__, folder / "job")
    finished = session.start("ncu", *conditions, *selection, *output, *program).finish(check=False)
    log = (folder / "csv").read_text()
    rows = csv.DictReader(line for line in log.splitlines() if line.startswith('"'))
    times = [float(row["Metric Value"].replace(",", "")) / 1000 for row in rows if row["Metric Name"] == METRIC]
    if finished.status != 0 or len(times) != launches * len(campaigns):
        raise RuntimeError(f"ncu exited {finished.status} with {len(times)} durations: {log[-500:]}")
    return [statistics.median(times[start : start + launches]) for start in range(0, len(times), launches)]


def launch_each(campaigns, variant, launches):
    for campaign in campaigns:
        _, launch = Rig(campaign).load(variant)
        for _ in range(launches):
            launch()
        device.synchronize()


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as job:
        launch_each(*pickle.load(job))
