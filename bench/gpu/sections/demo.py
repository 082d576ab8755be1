"""What a new user sees: `demo` on an empty store, then `best`, and `selftest` for one variant of each failure kind.

The demo's best variant and a device-to-device copy of the same bytes are timed side by side by the plain harness.
The best constant-memory and shared-memory variants are compared on the times that `results` lists.
"""

import cubins
import harness
from campaign import lookup
from processes import isolated


def run(session, sheet):
    campaign = lookup()
    data = ("--data", session.folder())
    demo = session.warptune("demo", "--json", *data)
    target = demo.target
    session.lookup_runs.append(target)
    sheet.details.update(counts=target["counts"], best=target["best"], warnings=target["warnings"])
    sheet.add("demo, s", demo.seconds)
    sheet.add("variants passed", target["counts"]["passed"], at_least=len(campaign.configs()))

    (best,) = cubins.build(campaign, [target["best"]["config"]], session.gpu["arch"])
    kernel_us, copy_us = isolated(harness.race_against_copy, campaign, best, 200)
    sheet.add("best variant as reported, us", target["best"]["time_us"])
    sheet.add("best variant in the harness, us", kernel_us)
    sheet.add("copy in the harness, us", copy_us)
    sheet.add("best variant's share of the copy's bandwidth, %", 100 * copy_us / kernel_us, at_least=90)

    results = session.warptune("results", "lookup", "--json", *data).document
    constant, shared = (fastest(results, placement) for placement in ("constant", "shared"))
    sheet.add("best constant variant, us", constant)
    sheet.add("best shared variant, us", shared)
    sheet.add("constant over shared", constant / shared, at_least=3)

    sheet.add("best, s", session.warptune("best", "lookup", *data).seconds, at_most=1)

    selftest = session.warptune("selftest", check=False)
    sheet.details["selftest"] = selftest.stdout
    sheet.add("selftest, s", selftest.seconds)
    sheet.add("selftest's exit status", abs(selftest.status), at_most=0)


def fastest(results, placement):
    passed = [result for result in results if result["status"] == "passed"]
    return min(result["time_us"] for result in passed if result["config"]["PLACEMENT"] == placement)
