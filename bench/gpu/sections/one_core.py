"""Variants a second with both tuners pinned to the same core, and otherwise as in speed.py.

warptune runs a seeded random part of the larger spaces, on which its start-up weighs more than it would on the whole.
Kernel Tuner runs another, smaller sample, so these ratios are rough.
"""

import os

from campaign import CONFIGS, Campaign
from sections.speed import LAUNCH_ONLY, LOOKUP, MATMUL, ours, theirs


def run(session, sheet):
    for case in [LOOKUP] if session.smoke else [LOOKUP, LAUNCH_ONLY, MATMUL]:
        on_one_core(session, sheet, case)


def on_one_core(session, sheet, case):
    campaign = Campaign.read(CONFIGS / case.file)
    name = f"{campaign.path.stem}, one core"
    core = max(os.sched_getaffinity(0))
    details = sheet.details[name] = {}
    warptune = details["warptune"] = ours(session, campaign, case.one_core_variants, core)
    sheet.add(f"{name}: warptune on {warptune['variants']} variants, variants/s", warptune["per_second"])
    kernel_tuner = details["kernel_tuner"] = theirs(
        session, campaign, min(16, (case.one_core_variants or 32) // 2), core=core
    )
    sheet.add(f"{name}: Kernel Tuner, variants/s", kernel_tuner["per_second"])
    sheet.add(f"{name}: ratio", warptune["per_second"] / kernel_tuner["per_second"])
