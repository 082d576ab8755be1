"""Whether tuning has become slower than with the build whose command WARPTUNE_EARLIER names.

The two builds take turns at a whole `tune` from an empty store, and the medians are compared. The last store of the
earlier build is then tuned again by the build under test, which must measure nothing.
"""

import os
import statistics

from campaign import CONFIGS

RUNS = {"lookup/lookup": 3, "matmul/matmul": 1}


def run(session, sheet):
    if "WARPTUNE_EARLIER" not in os.environ:
        raise RuntimeError("set WARPTUNE_EARLIER to the command of an earlier build")
    commands = {"this build": session.command, "the earlier build": os.environ["WARPTUNE_EARLIER"]}
    session.start(commands["the earlier build"], "doctor").finish(check=False)
    for name, runs in RUNS.items():
        campaign = CONFIGS / f"{name}.yaml"
        seconds = {build: [] for build in commands}
        for _ in range(runs):
            for build, command in commands.items():
                store = session.folder()
                seconds[build].append(session.start(command, "tune", campaign, "--data", store).finish().seconds)
        sheet.details[name] = seconds
        for build, times in seconds.items():
            sheet.add(f"{name}, {build}, s", statistics.median(times))
        now, before = map(statistics.median, seconds.values())
        sheet.add(f"{name}: this build's time over the earlier one's", now / before, at_most=1.05)
        again = session.warptune("tune", campaign, "--json", "--data", store)
        sheet.add(f"{name}: variants measured again", again.measured, at_most=0)
