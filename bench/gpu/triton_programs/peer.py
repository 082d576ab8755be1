"""Runs Triton's own autotuner on a kernel of configs/triton, for sections/triton.py, and prints JSON.

Usage: peer.py CONFIGS_FOLDER KERNEL REQUEST, where the request has the configs to tune and warptune's winners.
"""

import hashlib
import importlib
import json
import statistics
import struct
import sys
import time

import torch
import triton
import triton.testing

LEADERS, ROUNDS, SAMPLES, BATCH = 16, 5, 100, 200


def matmul():
    a, b, c = torch.randn(3, 4096, 4096, dtype=torch.float16, device="cuda")
    return (c, a, b, 4096, 4096, 4096), lambda meta: (4096 // meta["BM"] * (4096 // meta["BN"]),), lambda: a @ b


def rmsnorm():
    x, y = torch.randn(2, 2048, 4096, dtype=torch.bfloat16, device="cuda")
    w = torch.rand(4096, dtype=torch.bfloat16, device="cuda")
    return (y, x, w, 2048, 4096, 1e-6), lambda meta: (2048 // meta["ROWS"],), lambda: torch.rms_norm(x, [4096], w, 1e-6)


def as_config(values):
    options = {name: value for name, value in values.items() if name.startswith("num_")}
    return triton.Config({name: value for name, value in values.items() if name not in options}, **options)


def instructions(compiled):
    """The hash of the kernel's section. The rest of a cubin holds the source's path, which differs on a worker."""
    cubin, wanted = compiled.kernel, f".text.{compiled.name}\0".encode()
    table, stride, count, names = struct.unpack_from("<Q10xHHH", cubin, 0x28)
    sections = [struct.unpack_from("<I20xQQ", cubin, table + place * stride) for place in range(count)]
    _, start, size = next(each for each in sections if cubin.startswith(wanted, sections[names][1] + each[0]))
    return hashlib.sha256(cubin[start : start + size]).hexdigest()


def dirty(call):
    """Triton's own timer. It flushes L2 by writing, so the kernel also pays for writing those lines back."""
    return 1000 * triton.testing.do_bench(call, 5, 30, return_mode="median")


def clean(call):
    """Flushes L2 by reading, as warptune does. The read lasts longer than the host takes to queue the launch."""
    zeros = torch.zeros(1 << 28, device="cuda")
    events = [[torch.cuda.Event(enable_timing=True) for _ in range(2)] for _ in range(SAMPLES)]
    for start, end in events:
        zeros.sum()
        start.record()
        call()
        end.record()
    torch.cuda.synchronize()
    return 1000 * statistics.median(start.elapsed_time(end) for start, end in events)


def ranking(timer, launch, leaders, picks):
    samples = {each: [] for each in leaders}
    for _ in range(ROUNDS):
        for config, taken in samples.items():
            taken.append(timer(lambda config=config: launch(config)))
    times = {config: statistics.median(taken) for config, taken in samples.items()}
    return {
        "us": [times[each] for each in leaders],
        "behind": [times[each] / min(times.values()) - 1 for each in picks],
    }


def tune(kernel, arguments, grid, request):
    tuner = triton.autotune([as_config(each) for each in request["configs"]], key=[])(kernel)
    started = time.monotonic()
    tuner[grid](*arguments)
    torch.cuda.synchronize()
    seconds = time.monotonic() - started

    def launch(config):
        return kernel[grid](*arguments, **config.all_kwargs())

    winners = [as_config(each) for each in request["winners"]]
    leaders = sorted(tuner.configs_timings, key=tuner.configs_timings.get)[:LEADERS] + winners
    return {
        "seconds": seconds,
        "leaders": [str(each) for each in leaders],
        **{timer.__name__: ranking(timer, launch, leaders, [tuner.best_config, *winners]) for timer in (dirty, clean)},
        "instructions": [instructions(launch(each)) for each in winners],
    }


def decorate(kernel, arguments, grid, expected, request):
    """The decorators take turns, and each batch is too short to fill the driver's queue."""
    import warptune

    configs = [as_config(each) for each in request["configs"]]
    tuners = [decorator(configs, key=["hidden"])(kernel) for decorator in (warptune.autotune, triton.autotune)]
    started = time.monotonic()
    tuners[0][grid](*arguments)
    right = torch.allclose(arguments[0], expected(), 2e-2, 2e-2)
    seconds = time.monotonic() - started
    samples = [[], []]
    for _ in range(51):
        for tuner, taken in zip(tuners, samples, strict=True):
            torch.cuda.synchronize()
            started = time.perf_counter()
            for _ in range(BATCH):
                tuner[grid](*arguments)
            taken.append((time.perf_counter() - started) / BATCH * 1e6)
    return {"right": right, "first_s": seconds, "host_us": [statistics.median(taken) for taken in samples]}


if __name__ == "__main__":
    folder, name, request = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
    sys.path.insert(0, folder)
    kernel = getattr(importlib.import_module(name), name)
    arguments, grid, expected = {"matmul": matmul, "rmsnorm": rmsnorm}[name]()
    if "winners" in request:
        print(json.dumps(tune(kernel, arguments, grid, request)))
    else:
        print(json.dumps(decorate(kernel, arguments, grid, expected, request)))
