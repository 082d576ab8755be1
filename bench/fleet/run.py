#!/usr/bin/env python3
"""Measures the coordinator with replay workers. Needs no GPU, and nothing beyond Python itself.

Everything runs on this machine, so the workers, the broker and the coordinator share its cores. Each figure is of a
whole campaign: from the start of `submit --wait` to its end, with the workers already joined.
"""

import argparse
import contextlib
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

WARPTUNE = Path(__file__).resolve().parents[2] / "warptune"
CAMPAIGN = """name: grid
kernel: {{source: grid.c, function: grid}}
parameters:
  A: range({rows})
  B: range(1000)
arguments:
  - {{name: out, type: int32, length: 1, output: true}}
"""


class Fleet:
    """A coordinator held to 1 GiB of heap, and a campaign of so many thousand variants with its recording."""

    def __init__(self, stack, thousands):
        self.stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.variants = 1000 * thousands
        (self.folder / "grid.c").write_text("void grid(int *out) {}\n")
        (self.folder / "grid.yaml").write_text(CAMPAIGN.format(rows=thousands))
        pairs = itertools.product(range(thousands), range(1000))
        cache = {f"{a},{b}": {"A": a, "B": b, "time": 1 + (a * 7919 + b * 104729) % 100003 / 1000} for a, b in pairs}
        recording = {"device_name": "replayed", "tune_params_keys": ["A", "B"], "cache": cache}
        (self.folder / "grid.json").write_text(json.dumps(recording))
        self.serve = self.start("serve", "--port", "0", heap="1g")
        self.url = self.serve.stdout.readline().split()[1]

    def start(self, *words, heap="2g"):
        environment = {key: value for key, value in os.environ.items() if not key.startswith("WARPTUNE_")}
        process = subprocess.Popen(
            [WARPTUNE, *words, "--data", "data"],
            cwd=self.folder,
            env=environment | {"WARPTUNE_JAVA_OPTS": f"-Xmx{heap}", "TMPDIR": str(self.folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def metric(self, name, label=""):
        token = (self.folder / "data/read-token").read_text().strip()
        request = urllib.request.Request(f"{self.url}/metrics", headers={"Authorization": f"Bearer {token}"})
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as answer:
            lines = answer.read().decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name) and label in line)

    def join(self, processes, devices_each, delay):
        for joined in range(1, processes + 1):
            self.start("worker", "--replay-delay", delay, *["--device", "replay:grid.json"] * devices_each)
            deadline = time.monotonic() + 120
            while self.metric("warptune_workers", "idle") < joined * devices_each:
                if time.monotonic() > deadline:
                    sys.exit("a worker did not join")
                time.sleep(0.1)

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.serve.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def run(self):
        """Gives the seconds that the campaign took, and prints what it cost the coordinator."""
        cpu, began, heap = self.cpu_seconds(), time.monotonic(), 0
        submit = self.start("submit", "grid.yaml", "--wait", "--json")
        while submit.poll() is None:
            heap = max(heap, self.metric("jvm_memory_used_bytes", '"heap"'))
            with contextlib.suppress(subprocess.TimeoutExpired):
                submit.wait(0.5)
        seconds = time.monotonic() - began
        (target,) = json.load(submit.stdout)["targets"]
        if target["counts"]["passed"] != self.variants:
            sys.exit(f"only {target['counts']} of {self.variants}")
        print(f"  {self.variants:,} variants in {seconds:.1f} s, as {self.metric('warptune_jobs_published'):,.0f} jobs")
        print(
            f"  coordinator and broker: {self.cpu_seconds() - cpu:.1f} CPU seconds, heap up to {heap / 2**20:.0f} MiB"
        )
        return seconds


def scaling(stack):
    fleet = Fleet(stack, thousands=100)
    fleet.join(processes=8, devices_each=8, delay="50ms")
    cpu = fleet.cpu_seconds()
    time.sleep(10)
    print(f"  64 idle workers cost the coordinator {(fleet.cpu_seconds() - cpu) / 10:.3f} cores")
    share = fleet.variants * 0.05 / 64 / fleet.run()
    print(f"  64 workers, in 8 processes, at 50 ms a variant: {share:.1%} of ideal throughput (target 90%)")
    return share >= 0.9


def intake(stack):
    fleet = Fleet(stack, thousands=1000)
    fleet.join(processes=1, devices_each=8, delay="0ms")
    rate = fleet.variants / fleet.run()
    print(f"  {rate:,.0f} results a second on {len(os.sched_getaffinity(0))} cores (target 20,000)")
    began = time.monotonic()
    fleet.start("best", "grid").wait()
    print(f"  `best` beside the running coordinator: {time.monotonic() - began:.2f} s")
    return rate >= 20_000


def main():
    sections = {"scaling": scaling, "intake": intake}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=sections)
    only = parser.parse_args().only
    met = True
    for name in [only] if only else sections:
        print(name, flush=True)
        with contextlib.ExitStack() as stack:
            met &= sections[name](stack)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
