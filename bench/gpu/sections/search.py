"""Live searches with --budget auto, on three spaces of over 3,000 variants, and on 18 sizes of one kernel.

Each space is first measured whole, and that recording is kept beside results.json. Ten searches follow, each a whole
command with its own seed, an empty store and no cache of binaries; one more runs with the sanitizer. Since one run's
times are luckier than another's, the winners are then timed again beside the optimum, in one final round.

Kernel Tuner's strategies run in its simulation mode on the recording. Its time is the number of evaluations that its
best strategy needs to get within 1% in 9 runs of 10, times what one evaluation takes it live.
"""

import statistics
from functools import partial

import peer
from campaign import KERNELS, Campaign, label, lookup
from processes import isolated
from session import PROGRAM_SECONDS

SEEDS = 10
LOOKUP_SIZES = [multiple << shift for shift in range(15, 24) for multiple in (2, 3)]


def run(session, sheet):
    wide = lookup().document["parameters"] | {"UNROLL": "range(1, 13)"}
    spaces = [
        lookup().changed(session.folder(), name="lookup-wide", parameters=wide),
        Campaign.read(KERNELS / "blur.yaml"),
        Campaign.read(KERNELS / "gemv.yaml"),
    ]
    sheet.fill(session, *(partial(one_space, each) for each in spaces[-1 if session.smoke else 0 :]), many_sizes)


def tune(session, campaign, *flags, store=None):
    data = store or session.folder()
    words = (session.command, "tune", campaign.path, "--json", "--data", data, *flags)
    return session.start(*words, seconds=PROGRAM_SECONDS).finish()


def measure_whole(session, campaign, store):
    return tune(session, campaign, "--strategy", "exhaustive", *(("--budget", 8) if session.smoke else ()), store=store)


def search(session, campaign, seed=0):
    return tune(session, campaign, "--strategy", "auto", "--budget", 12 if session.smoke else "auto", "--seed", seed)


def timed_together(session, campaign, configs):
    """By size and config, in microseconds."""
    store = session.folder()
    tune(session, campaign.only(session.folder(), configs), "--strategy", "exhaustive", store=store)
    rows = session.warptune("results", campaign.name, "--json", "--data", store).document
    return {(label(row["size"]), label(row["config"])): row["time_us"] for row in rows}


def behind(times, target, optimum):
    """In percent."""
    size = label(target["size"])
    return 100 * (times[size, label(target["best"]["config"])] / times[size, label(optimum["best"]["config"])] - 1)


def one_space(sanitized, session, sheet):
    campaign, name, store = sanitized.unsanitized(session.folder()), sanitized.name, session.folder()
    optimum = measure_whole(session, campaign, store).target
    cache = session.out / f"{name}.json"
    session.warptune("export", name, "--format", "kernel-tuner", "-o", cache, "--data", store)
    runs = [search(session, campaign, seed) for seed in range(1 if session.smoke else SEEDS)]
    winners = [each["best"]["config"] for each in (optimum, *(run.target for run in runs))]
    times = timed_together(session, campaign, winners)
    gaps = [behind(times, run.target, optimum) for run in runs]
    sheet.details[name] = {"percent_behind": gaps, "evaluations": [run.measured for run in runs]}
    sheet.add(f"{name}: of {len(runs)} searches, within 1% of the optimum", sum(gap <= 1 for gap in gaps), at_least=9)
    sheet.add(f"{name}: mean time without the sanitizer, s", statistics.fmean(run.seconds for run in runs), at_most=8)
    sheet.add(f"{name}: one search with the sanitizer, s", search(session, sanitized).seconds)
    # A smoke run records too few variants for a strategy that looks for neighbours.
    strategies = ["random_sample"] if session.smoke else peer.STRATEGIES
    strategy, evaluations = isolated(peer.evaluations_to_near, cache, SEEDS, strategies)
    rate = isolated(peer.speed, campaign, campaign.sample(4 if session.smoke else 24), "nvcuda", None)["per_second"]
    sheet.add(f"{name}: Kernel Tuner's {strategy} needs {evaluations} evaluations, s", evaluations / rate)


def many_sizes(session, sheet):
    sizes = LOOKUP_SIZES[: 2 if session.smoke else None]
    sanitized = lookup().changed(session.folder(), name="lookup-sizes", sizes={"n": sizes})
    one = lookup().changed(session.folder(), name="lookup-one", sizes={"n": sizes[len(sizes) // 2]})
    for (way, campaign, judged), (_, single, _) in zip(
        sanitized.both_ways(session.folder()), one.both_ways(session.folder()), strict=True
    ):
        together = search(session, campaign)
        ratio = together.seconds / search(session, single).seconds
        sheet.add(f"{len(sizes)} sizes {way}, s", together.seconds)
        sheet.add(f"{len(sizes)} sizes {way}, times the middle one alone", ratio, at_most=4 if judged else None)
    found = together.document["targets"]
    optima = measure_whole(session, campaign, session.folder()).document["targets"]
    times = timed_together(session, campaign, [each["best"]["config"] for each in found + optima])
    gaps = sheet.details["sizes"] = [behind(times, *pair) for pair in zip(found, optima, strict=True)]
    sheet.add("sizes within 2% of their optimum", sum(gap <= 2 for gap in gaps), at_least=len(sizes))
