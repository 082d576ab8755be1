"""The OpenCL back end on this machine's GPU. Where the loader does not list its driver, set OCL_ICD_FILENAMES.

`selftest` must find every planted fault. The lookup kernel is tuned whole in both languages, each from an empty store,
and the winners' reported times are compared. OPENCL_T1 may name a public T1 file, which is tuned for 60 variants.
"""

import os

from campaign import CONFIGS

DEVICE = ("--device", "opencl")


def run(session, sheet):
    sheet.fill(session, selftest, lookup, public_problem)


def selftest(session, sheet):
    checks = session.warptune("selftest", *DEVICE, "--json", check=False).document
    failed = sheet.details["selftest"] = [check for check in checks if not check["ok"]]
    sheet.add(f"of selftest's {len(checks)} cases, failed", len(failed), at_most=0)


def tuned(session, sheet, name, *words):
    finished = session.warptune("tune", *words, "--json", "--data", session.folder())
    target = sheet.details[name] = finished.target
    sheet.add(f"{name} on {target['device']}, s", finished.seconds)
    sheet.add(f"{name}: of {sum(target['counts'].values())} variants, passed", target["counts"]["passed"])
    sheet.add(f"{name}: baseline, us", target["baseline"]["time_us"])
    sheet.add(f"{name}: best, us", target["best"]["time_us"])
    return target["best"]["time_us"]


def lookup(session, sheet):
    opencl = tuned(session, sheet, "lookup in OpenCL", CONFIGS / "lookup/lookup-opencl.yaml", *DEVICE)
    cuda = tuned(session, sheet, "lookup in CUDA", CONFIGS / "lookup/lookup.yaml")
    sheet.add("lookup: OpenCL's best time over CUDA's", opencl / cuda, at_most=1.1)


def public_problem(session, sheet):
    if problem := os.environ.get("OPENCL_T1"):
        tuned(session, sheet, os.path.basename(problem), problem, *DEVICE, "--budget", 60, "--seed", 1)
