"""Runs Kernel Tuner's own examples on warptune, with only their imports changed. examples.py says how to choose them.

An example counts if it exits 0, tunes at least once, and every winner was verified. Two run at once, each on a store
of its own. That is safe because warptune's processes take turns on a device, but it lengthens each.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import examples

WANTED, ALL = 24, 58
# With more, the examples mostly wait for the GPU.
AT_ONCE = 2
# These have from 29,920 to 1.9 million variants, which no deadline here allows. They run only for their message.
TOO_LARGE = {"cuda/convolution.py", "cuda/sepconv.py", "opencl/sepconv.py"}
TOO_LARGE_SECONDS = 10


def run(session, sheet):
    def attempt(name):
        return examples.attempt(session, name, TOO_LARGE_SECONDS if name in TOO_LARGE else examples.DEADLINE_SECONDS)

    with ThreadPoolExecutor(AT_ONCE) as pool:
        outcomes = list(pool.map(attempt, examples.chosen(session)))
    sheet.details["examples"] = [asdict(outcome) for outcome in outcomes]
    for outcome in outcomes:
        sheet.add(f"{outcome.example}: {outcome.message}; s", outcome.seconds)
    verified = sum(outcome.verified for outcome in outcomes)
    wanted = WANTED if len(outcomes) == ALL else None
    sheet.add(f"of {len(outcomes)} examples, run to a verified winner", verified, at_least=wanted)
