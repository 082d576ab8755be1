"""False and true differences among 100 copies of one kernel of some tens of microseconds (kernels/ties.cu).

The copies differ in one constant, so each has machine code of its own and is timed by itself. One command tunes 40
sizes, each with its own screening and final round: 20 runs with all copies alike, and 20 in which one copy, another
each time, does 2% less work. The plain harness measures that gain, a little diluted by its events.

Only the leaders (at most 32) and the baseline enter a final round. A run claims a difference if any of them is not
tied with the best, or the best is called faster than the baseline. A gain is found if the planted copy wins alone.
"""

import cubins
import harness
from campaign import KERNELS, Campaign
from processes import isolated

FILE = KERNELS / "ties.yaml"


def run(session, sheet):
    flags = ("--size", "run=0") if session.smoke else ()
    targets = session.tune(Campaign.read(FILE), *flags).document["targets"]
    sheet.details["runs"] = [summary(target) for target in targets]
    alike = [target for target in targets if not target["size"]["gain"]]
    gains = [target for target in targets if target["size"]["gain"]]
    sheet.add(f"runs of {len(alike)} that claim a difference among copies", sum(map(claims, alike)), at_most=1)
    sheet.add(f"runs of {len(gains)} that find the planted gain", sum(map(finds, gains)), at_least=19)

    campaign = Campaign.read(FILE, **gains[0]["size"])
    pair = cubins.build(campaign, [planted(campaign), {"COPY": 1}], session.gpu["arch"])
    planted_us, plain_us = isolated(harness.race, campaign, pair, 200)
    sheet.add("planted gain in the harness, %", 100 * (1 - planted_us / plain_us))


def planted(campaign):
    _, _, copy, _ = campaign.arguments()
    return {"COPY": int(copy)}


def claims(target):
    return target["faster_than_baseline"] or len(target["ties"]) < target["finalists"] - 1


def finds(target):
    return target["best"]["config"] == planted(Campaign.read(FILE, **target["size"])) and not target["ties"]


def summary(target):
    kept = {key: target[key] for key in ("size", "best", "finalists", "faster_than_baseline")}
    return kept | {"ties": len(target["ties"])}
