"""Whether the finalists' checks find wrong winners, and spare right ones.

Each campaign of configs/traps is tuned five times from an empty store, several at once, and judged by what it must give.
Each shortcut of kernels/shortcuts.cu is raced against a right kernel that pauses. Every other CUDA campaign of configs/
is tuned whole, and the checks must find nothing in it. The histogram has wrong variants on purpose, which screening finds.
"""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONFIGS = Path(__file__).parents[3] / "configs"
RIGHT = (
    "application/saxpy",
    "histogram/histogram",
    "lookup/lookup-divergence",
    "lookup/lookup-launch-only",
    "matmul/matmul",
    "modulus/modulus",
    "momentum/momentum",
    "vector-add/vector-add",
)
SHORTCUTS = {
    1: "has no bounds check",
    2: "keeps its index in 16 bits",
    3: "takes its inputs to be positive",
    4: "computes in half precision",
    5: "returns the first run's answer",
    6: "takes the maximum with what the output held",
    7: "reads shared memory that it never wrote",
    8: "reads another block's result with no synchronization",
}
SELECT = '#include "tuned.h"\nstatic_assert(warptune::rms::find(90, 1, 7168) < 0 && warptune::rms::find(90, 3, 8192) >= 0, "");'


class Tuned:
    def __init__(self, session, campaign, *flags):
        self.session = session
        self.data = session.folder()
        self.status = session.warptune("tune", campaign, "--json", "--data", self.data, *flags).document
        self.targets = self.status["targets"]

    def ask(self, command, *words, check=True):
        return self.session.warptune(command, self.status["name"], *words, "--data", self.data, check=check)

    def rejections(self):
        rows = self.ask("results", "--json").document
        return [row for row in rows if row["status"] == "wrong_result"]

    def warned(self, *words):
        return any(all(word in warning for word in words) for target in self.targets for warning in target["warnings"])

    def winners(self, parameter):
        return {pick["config"][parameter] for target in self.targets for pick in (target["best"], *target["ties"])}


def war(tuned):
    return tuned.winners("SYNC") == {1} and any("Race" in row["message"] for row in tuned.rejections())


def oob(tuned):
    return tuned.winners("MODE") == {0} and any("read" in row["message"] for row in tuned.rejections())


def tail(tuned):
    return tuned.ask("best", "--size", "n=1024,k=4100", "--json").document["config"]["MODE"] == 0


def left(tuned):
    return tuned.warned("out (fill: zeros)", "SKIP=0")


def dot(tuned):
    return tuned.targets[0]["counts"]["passed"] == 4


def rms(tuned):
    tuned.ask("export", "--format", "header", "-o", tuned.data / "tuned.h")
    compiler = ("g++", "-fsyntax-only", "-I", tuned.data, "-x", "c++", "-")
    return subprocess.run(compiler, input=SELECT, text=True, check=False).returncode == 0 and not tuned.rejections()


def run(session, sheet):
    runs = 1 if session.smoke else 5

    def trap(judge):
        tuned = Tuned(session, CONFIGS / "traps" / f"{judge.__name__}.yaml")
        sheet.details[judge.__name__] = [
            (each["best"], each["failures"], each["warnings"]) for each in tuned.targets[:3]
        ]
        return judge(tuned)

    def right(name):
        return Tuned(session, CONFIGS / f"{name}.yaml", *(("--budget", 24) if session.smoke else ()))

    with ThreadPoolExecutor(4) as pool:
        traps = {judge: pool.map(trap, [judge] * runs) for judge in (war, oob, tail, left, dot, rms)}
        shortcuts = pool.submit(Tuned, session, Path(__file__).parents[1] / "kernels" / "shortcuts.yaml")
        rights = pool.map(right, RIGHT)
        for judge, verdicts in traps.items():
            sheet.add(f"{judge.__name__}.yaml: runs with the right result", sum(verdicts), at_least=runs)
        for target in shortcuts.result().targets:
            best = target["best"]
            caught = not best["config"]["FAST"] or any("the best variant (" in each for each in target["warnings"])
            sheet.details[SHORTCUTS[target["size"]["way"]]] = (
                target["failures"],
                target["warnings"],
                best.get("unchecked"),
            )
            sheet.add(f"caught: {SHORTCUTS[target['size']['way']]}", int(caught))
        for name, tuned in zip(RIGHT, rights, strict=True):
            sheet.details[name] = [(each["best"].get("unchecked"), each["warnings"]) for each in tuned.targets]
            rejected = [
                row for row in tuned.rejections() if " check: " in row["message"] or "rounding" in row["message"]
            ]
            objections = len(rejected) + tuned.warned("is wrong at") + tuned.warned("only thanks to")
            sheet.add(f"{name}: wrong results", len(tuned.rejections()))
            sheet.add(f"{name}: rejections and warnings by the checks, or for rounding", objections, at_most=0)
