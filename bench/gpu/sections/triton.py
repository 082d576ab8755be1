"""Triton kernels, beside triton.autotune. It needs PyTorch and Triton.

Each campaign of configs/triton is tuned whole, five times from an empty store. The first run has the sanitizer and the
others do not, since the peer verifies nothing. Triton then tunes the same configs with an empty cache; its time is that
of the first call alone. Its 16 leaders and our five winners are timed again in turns under its own launch, with
each tuner's way to flush L2. Our winners' instructions are compared with its own.
Last, both decorators tune RMSNorm and their calls are timed.
"""

import base64
import hashlib
import json
import statistics
import zlib
from functools import partial

from campaign import CONFIGS, Campaign

FOLDER = CONFIGS / "triton"
RATIOS = {"matmul": 10, "rmsnorm": 7}
RUNS = 5
# Triton gets every config, unless this is set to a number.
PEER_CONFIGS = None


def run(session, sheet):
    sheet.fill(session, *(partial(race, name) for name in RATIOS), descriptors, decorator)


def peer(session, name, request):
    return session.program("triton_programs/peer.py", FOLDER, name, json.dumps(request))


def race(name, session, sheet):
    campaign = Campaign.read(FOLDER / f"{name}.yaml")
    unsanitized = campaign.unsanitized(session.folder()).path
    runs, codes = [], []
    for file in [campaign.path] + [unsanitized] * (1 if session.smoke else RUNS - 1):
        data = ("--data", session.folder())
        runs.append(session.warptune("tune", file, "--json", "--timings", *data))
        codes.append(instructions(session.warptune("export", campaign.name, *data).document, runs[-1].target["best"]))
    sheet.details[name] = [each.document for each in runs]
    count = len(campaign.configs())
    sheet.add(f"{name}: of {count} configs, passed", runs[0].target["counts"]["passed"])
    sheet.add(f"{name}: best, us", runs[0].target["best"]["time_us"])
    sheet.add(f"{name}: configs a second, with the sanitizer", count / runs[0].seconds)
    rate = count / statistics.median(each.seconds for each in runs[1:])
    sheet.add(f"{name}: configs a second", rate)

    sampled = 4 if session.smoke else PEER_CONFIGS
    configs = campaign.sample(sampled) if sampled else campaign.configs()
    found = peer(session, name, {"configs": configs, "winners": [each.target["best"]["config"] for each in runs]})
    sheet.details[f"{name}, Triton"] = found
    sheet.add(f"{name}: Triton's configs a second, over {len(configs)}", len(configs) / found["seconds"])
    sheet.add(f"{name}: our rate over Triton's", rate * found["seconds"] / len(configs), at_least=RATIOS[name])
    same = sum(ours == theirs for ours, theirs in zip(codes, found["instructions"], strict=True))
    sheet.add(f"{name}: winners whose instructions are Triton's own", same, at_least=len(runs))
    for cache in ("dirty", "clean"):
        timed, way = found[cache], f"{name}, Triton's launch, {cache} L2"
        sheet.add(f"{way}: the best, us", min(timed["us"]))
        sheet.add(f"{way}: Triton's pick behind it, %", 100 * timed["behind"][0])
        sheet.add(f"{way}: our worst winner behind it, %", 100 * max(timed["behind"][1:]), at_most=1)


def instructions(export, best):
    (target,) = export["targets"]
    wanted = next(row["machine_code"] for row in target["results"] if row["config"] == best["config"])
    packed = next(code["packed"] for code in export["machine_code"] if code["hash"] == wanted)
    return hashlib.sha256(zlib.decompress(base64.b64decode(packed))).hexdigest()


def descriptors(session, sheet):
    data = ("--data", session.folder())
    target = session.warptune("tune", FOLDER / "matmul-tma.yaml", "--json", *data).target
    sheet.details["matmul-tma"] = [target, session.warptune("results", "triton-matmul-tma", "--json", *data).document]
    count = sum(target["counts"].values())
    sheet.add(f"descriptors and clusters: of {count} configs, passed", target["counts"]["passed"], at_least=count)
    sheet.add("descriptors and clusters: best, us", target["best"]["time_us"])


def decorator(session, sheet):
    found = peer(session, "rmsnorm", {"configs": Campaign.read(FOLDER / "rmsnorm.yaml").sample(4)})
    sheet.add("the decorator's result is right", int(found["right"]), at_least=1)
    sheet.add("the decorator's first call, with 4 configs, s", found["first_s"])
    ours, theirs = found["host_us"]
    sheet.add("a call under triton.autotune, host us", theirs)
    sheet.add("a call under warptune.autotune, host us", ours, at_most=theirs)
