#!/usr/bin/env python3
"""Fills a data folder with made-up campaigns, for the benchmarks of queries and of the dashboard. See Filler.java."""

import argparse
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WARPTUNE = ROOT / "warptune"
RESULTS = 10_000_000


def fill(data, results=RESULTS):
    """Takes a folder that it filled before as it is. Ten million results take nine minutes of processor time and 3.5 GB."""
    note = Path(data) / "filled"
    if not note.exists():
        if (Path(data) / "store").exists():
            raise SystemExit(f"{data} already has a store; name a new folder")
        subprocess.run([WARPTUNE, "--version"], check=True, stdout=subprocess.DEVNULL)
        dist = ROOT / "target/dist"
        java = Path(os.environ["JAVA_HOME"]) / "bin/java" if "JAVA_HOME" in os.environ else "java"
        options = ["-XX:+UseSerialGC", "-Xmx1g", "-cp", f"{dist}/lib/*", f"-Djava.library.path={dist}/native"]
        command = ["nice", java, *options, Path(__file__).with_name("Filler.java"), data, str(results)]
        note.write_text(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)
    return note.read_text().strip()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--results", type=int, default=RESULTS, help="at least 580,000 are written")
    arguments = parser.parse_args()
    print(fill(arguments.data, arguments.results))
