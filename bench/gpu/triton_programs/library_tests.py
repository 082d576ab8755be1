"""Runs pytest after warptune.apply, and prints JSON. Usage: library_tests.py WINNERS PYTEST_ARGUMENT..."""

import contextlib
import json
import sys

import pytest
import warptune
from warptune.triton.winners import Winners


def main(winners, *arguments):
    served, choose = set(), Winners.choose

    def noting(self, call, configs):
        if config := choose(self, call, configs):
            served.add(call.name)
        return config

    Winners.choose = noting
    warptune.apply(winners)
    with contextlib.redirect_stdout(sys.stderr):
        status = pytest.main(list(arguments))
    print(json.dumps({"status": status, "served": sorted(served)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
