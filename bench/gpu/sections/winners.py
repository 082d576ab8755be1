"""Whether a winner holds when measured again: five runs of each tuner over the whole lookup space.

Each warptune run starts from an empty store; whole runs made by earlier sections count among the five. Each Kernel
Tuner run is a new process that times all variants in its own way (the mean of seven samples, with no cache flush) and
picks the lowest. To spare it minutes of compiling, it loads binaries compiled beforehand.

The plain harness then screens every variant with three samples, and races the 32 fastest and all ten winners for 300
interleaved rounds with a cold L2. The fastest in that race is the best variant known.
"""

import cubins
import harness
import peer
from campaign import label, lookup
from processes import isolated


def run(session, sheet):
    campaign = lookup()
    if session.smoke:
        runs, rounds = 1, 8
        ours = [session.tune(campaign, budget=4).target["best"]["config"]]
        configs = campaign.sample(4) + ours
    else:
        runs, rounds = 5, 300
        while len(session.lookup_runs) < runs:
            session.tune(campaign)
        ours = [target["best"]["config"] for target in session.lookup_runs[:runs]]
        configs = campaign.configs()
    variants = {label(variant.config): variant for variant in cubins.build(campaign, configs, session.gpu["arch"])}
    theirs = [isolated(peer.winner, campaign, list(variants.values())) for _ in range(runs)]

    screened = race(campaign, variants, list(variants), 3)
    leaders = sorted(screened, key=screened.get)[:32]
    times = race(campaign, variants, sorted({*leaders, *map(label, ours + theirs)}), rounds)
    best = min(times.values())
    sheet.details.update(warptune=ours, kernel_tuner=theirs, race_us=dict(sorted(times.items(), key=lambda t: t[1])))
    sheet.add("best variant known, us", best)
    for tuner, picks, limit in (("warptune", ours, 1), ("Kernel Tuner", theirs, None)):
        for pick in map(label, picks):
            sheet.add(f"{tuner} picked {pick}: % behind", 100 * (times[pick] / best - 1), at_most=limit)


def race(campaign, variants, labels, rounds):
    times = isolated(harness.race, campaign, [variants[each] for each in labels], rounds)
    return dict(zip(labels, times, strict=True))
