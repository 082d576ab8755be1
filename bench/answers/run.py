#!/usr/bin/env python3
"""Times `best` on a store of ten million results, through the API and as a command. Needs no GPU."""

import argparse
import contextlib
import http.client
import os
import resource
import statistics
import subprocess
import tempfile
import time
import urllib.parse
from pathlib import Path

from store import RESULTS, WARPTUNE, fill

ENVIRONMENT = {key: value for key, value in os.environ.items() if not key.startswith("WARPTUNE_")}
# A name with {} is another kernel at each request, so that no answer finds its campaign in memory.
QUESTIONS = {
    "one device": ("k{}", {"device": "A100", "size": "n=1048576"}),
    "sm_90: two devices": ("k{}", {"arch": "sm_90", "size": "n=1048576"}),
    "sm_100 at a size never measured": ("k{}", {"arch": "sm_100", "size": "n=3000000"}),
    "sm_90, 365 runs of one name": ("nightly", {"arch": "sm_90"}),
    "sm_90, 100,000 variants on each device": ("huge", {"arch": "sm_90"}),
}
REQUESTS = 100
WARM_UP = 300
COMMANDS = 5


def processor_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def serving_seconds(pid):
    """Processor time of the threads that serve requests, without the broker's and the JIT compiler's."""
    total = 0
    for task in Path(f"/proc/{pid}/task").iterdir():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            if (task / "comm").read_text().startswith(("Jetty", "qtp")):
                total += int((task / "schedstat").read_text().split()[0])
    return total / 1e9


def through_api(data, kernels):
    command = [WARPTUNE, "serve", "--port", "0", "--data", data]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as serve:
        try:
            server = http.client.HTTPConnection(urllib.parse.urlsplit(serve.stdout.readline().split()[1]).netloc)
            headers = {"Authorization": "Bearer " + (data / "read-token").read_text().strip()}

            def ask(name, selection):
                began = time.perf_counter()
                server.request(
                    "GET", "/api/v1/best?" + urllib.parse.urlencode({"name": name} | selection), None, headers
                )
                response = server.getresponse()
                body = response.read()
                assert response.status == 200, body
                return 1000 * (time.perf_counter() - began)

            # The JVM compiles what it needs on the first ten kernels, which are not asked about again.
            for i in range(WARM_UP):
                ask(f"k{i % min(10, kernels)}", list(QUESTIONS.values())[i % 3][1])
            print("| through the API | first | median | 95th percentile | processor, mean |\n|---|---|---|---|---|")
            for row, (what, (name, selection)) in enumerate(QUESTIONS.items()):
                before = serving_seconds(serve.pid)
                times = [ask(name.format((10 + row * REQUESTS + i) % kernels), selection) for i in range(REQUESTS)]
                spent = 1000 * (serving_seconds(serve.pid) - before) / REQUESTS
                figures = [times[0], statistics.median(times), statistics.quantiles(times, n=20)[-1], spent]
                print(f"| {what} | " + " | ".join(f"{figure:.1f} ms" for figure in figures) + " |", flush=True)
        finally:
            serve.terminate()


def as_command(data):
    print("\n| as a command | median | slowest | processor, median |\n|---|---|---|---|")
    for what, (name, selection) in QUESTIONS.items():
        flags = [f"--{key}={value}" for key, value in selection.items()]
        walls, processors = [], []
        for _ in range(COMMANDS):
            before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
            command = [WARPTUNE, "best", name.format(0), *flags, "--data", data]
            subprocess.run(command, env=ENVIRONMENT, check=True, capture_output=True)
            walls.append(time.perf_counter() - began)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            processors.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
        figures = [statistics.median(walls), max(walls), statistics.median(processors)]
        print(f"| {what} | " + " | ".join(f"{figure:.2f} s" for figure in figures) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="keep the store here, and reuse it next time")
    parser.add_argument("--results", type=int, default=RESULTS)
    arguments = parser.parse_args()
    with contextlib.ExitStack() as stack:
        data = arguments.data or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        print(f"{fill(data, arguments.results)}; load average {os.getloadavg()[0]:.1f}\n")
        names = subprocess.check_output([WARPTUNE, "list", "--names", "--data", data], env=ENVIRONMENT).split()
        through_api(data, sum(name.startswith(b"k") for name in names))
        as_command(data)


if __name__ == "__main__":
    main()
