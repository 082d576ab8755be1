"""warptune's reported times against Nsight Compute's kernel durations, at about 2 us, 5 us, 40 us and 2 ms.

One kernel (kernels/accuracy.cu) is tuned at four sizes: the three short ones stream memory, so they depend on a cold
cache, and the long one is bound by arithmetic. The same source, compiled apart, is launched nine times at each size
under Nsight Compute (see profiler.py). The two must agree within 3% or 1 us, whichever is larger.
"""

import cubins
import profiler
from campaign import KERNELS, Campaign

FILE = KERNELS / "accuracy.yaml"


def run(session, sheet):
    campaign = Campaign.read(FILE)
    targets = sorted(session.tune(campaign).document["targets"], key=lambda target: target["size"]["about_us"])
    sheet.details["reported"] = [target["best"] for target in targets]
    (variant,) = cubins.build(campaign, campaign.configs(), session.gpu["arch"])
    sized = [Campaign.read(FILE, **target["size"]) for target in targets]
    for target, profiled in zip(targets, profiler.durations(session, sized, variant, 9), strict=True):
        name, reported = f"about {target['size']['about_us']} us", target["best"]["time_us"]
        sheet.add(f"{name}: warptune, us", reported)
        sheet.add(f"{name}: Nsight Compute, us", profiled)
        sheet.add(f"{name}: difference, us", abs(reported - profiled), at_most=max(1, 0.03 * profiled))
