"""Variants a second, warptune against Kernel Tuner, with the CUDA compile cache off.

warptune is timed from outside, as a whole command on an empty store, and verifies every variant. Its very first run,
which has no class-data archive yet, is given apart. Kernel Tuner verifies nothing, runs a small balanced sample of the
space (Campaign.sample), and is charged only its own compile and benchmark timers (see peer.py), so its start-up is
free. results.json gives the standard error of its rate.

The GPU-side limit is the rate that warptune would reach if only verifying and timing took time. The plain harness's
rate on precompiled variants (harness.gpu_side_rate), with seven samples of each, is given beside it.
"""

from dataclasses import dataclass

import cubins
import harness
import peer
from campaign import CONFIGS, Campaign
from processes import isolated


@dataclass(frozen=True)
class Case:
    file: str
    ratio: int
    peer_variants: int
    one_core_variants: int | None


LOOKUP = Case("lookup/lookup.yaml", ratio=20, peer_variants=96, one_core_variants=128)
LAUNCH_ONLY = Case("lookup/lookup-launch-only.yaml", ratio=40, peer_variants=96, one_core_variants=None)
MATMUL = Case("matmul/matmul.yaml", ratio=12, peer_variants=108, one_core_variants=16)
LIMIT_VARIANTS = 32
SMOKE_VARIANTS = 4


def run(session, sheet):
    first = ours(session, Campaign.read(CONFIGS / LOOKUP.file), None, None)
    sheet.details["first_run"] = first
    sheet.add("lookup: warptune's very first run, variants/s", first["per_second"])
    session.prepare()
    # Each campaign once covers the code; every comparison on each would not fit in a smoke run.
    for case in [LAUNCH_ONLY, MATMUL] if session.smoke else [LOOKUP, LAUNCH_ONLY, MATMUL]:
        on_all_cores(session, sheet, case)


def ours(session, campaign, budget, core):
    finished = session.tune(campaign, budget=SMOKE_VARIANTS if session.smoke else budget, core=core)
    variants = finished.target["counts"]["passed"]
    return {
        "variants": variants,
        "seconds": finished.seconds,
        "per_second": variants / finished.seconds,
        "timings": finished.document["timings"],
    }


def theirs(session, campaign, count, core=None):
    return isolated(peer.speed, campaign, campaign.sample(SMOKE_VARIANTS if session.smoke else count), core)


def on_all_cores(session, sheet, case):
    campaign = Campaign.read(CONFIGS / case.file)
    name = campaign.path.stem
    details = sheet.details[name] = {}
    warptune = details["warptune"] = ours(session, campaign, None, None)
    sheet.add(f"{name}: warptune, variants/s", warptune["per_second"], at_least=80 if case is LOOKUP else None)
    kernel_tuner = details["kernel_tuner"] = theirs(session, campaign, case.peer_variants)
    sheet.add(f"{name}: Kernel Tuner, variants/s", kernel_tuner["per_second"])
    sheet.add(f"{name}: ratio", warptune["per_second"] / kernel_tuner["per_second"], at_least=case.ratio)
    configs = campaign.sample(SMOKE_VARIANTS if session.smoke else LIMIT_VARIANTS)
    limit = isolated(harness.gpu_side_rate, campaign, cubins.build(campaign, configs, session.gpu["arch"]))
    sheet.add(f"{name}: plain harness with nothing to compile, variants/s", limit)
    on_device = warptune["timings"]["verify"] + warptune["timings"]["time"]
    sheet.add(f"{name}: GPU-side limit, variants/s", warptune["variants"] / on_device)
    sheet.add(f"{name}: warptune's share of that limit, %", 100 * on_device / warptune["seconds"])
