"""Runs an installed Kernel Tuner on a campaign, verifying nothing. Call its functions through processes.isolated.

It gets its default seven samples, and NVRTC's --minimal, which shortens every compile. Its `parallel` option gives each
Ray worker a GPU of its own, so it does nothing on one GPU. Of its two back ends that use NVRTC, CuPy's keeps compiled
modules in memory, which spares it most compiles where the block size is launch-only.
"""

import json
import os
import random
import re
import statistics
import sys
import time
import types
import warnings

import numpy as np

import device
from campaign import label

BACK_ENDS = ("nvcuda", "cupy")
STRATEGIES = ("random_sample", "genetic_algorithm", "greedy_ils", "simulated_annealing", "pso", "dual_annealing")
MOST_EVALUATIONS = 600


class BruteForce:
    """What Kernel Tuner's brute_force strategy does, on the given points of the space."""

    def __init__(self, points):
        self.points = points

    def tune(self, _space, runner, settings):
        return runner.run(self.points, settings)


def tune(campaign, configs, back_end="nvcuda"):
    """Kernel Tuner's results for these configs, in their order."""
    # It imports PyTorch wherever that is installed, which takes seconds and serves nothing here.
    sys.modules["torch"] = None
    os.environ["CUPY_CACHE_IN_MEMORY"] = "1"
    import kernel_tuner

    if back_end == "cupy":
        from kernel_tuner.backends import cupy

        # Version 1.4.0 cannot read the device's UUID as CuPy 14 gives it, and only labels results with it.
        cupy.uuid = types.SimpleNamespace(UUID=lambda **_: "unknown")
    # Its check of argument types reads the source as text, and does not know `unsigned`.
    warnings.filterwarnings("ignore", message="Argument at position")
    source, parameters = campaign.source, campaign.parameters
    # A macro that the source never reads is left out, so variants that differ only in launch have the same text.
    used = set(re.findall(r"\w+", re.sub(r"//.*", "", source)))
    macros = sorted(used & {name for config in configs for name in campaign.macros(config)})
    results, _ = kernel_tuner.tune_kernel(
        campaign.function,
        source,
        lambda config: campaign.extent("grid", config),
        campaign.arguments(),
        parameters,
        grid_div_x=1,
        grid_div_y=1,
        grid_div_z=1,
        block_size_names=list(campaign.launch_expressions("block")),
        defines={name: lambda config, name=name: campaign.macros(config).get(name, 0) for name in macros},
        cmem_args=campaign.constants() or None,
        compiler_options=["--std=c++17", "--minimal", *campaign.options],
        lang=back_end,
        strategy=BruteForce([tuple(config[name] for name in parameters) for config in configs]),
        quiet=True,
    )
    if failed := [result for result in results if "__error__" in result]:
        raise RuntimeError(f"Kernel Tuner failed on {len(failed)} variants, first on {failed[0]}")
    return results


def speed(campaign, configs, back_end, core):
    """Its rate by its own compile and benchmark timers, and the time of its whole call for the whole space.

    Variants that are not among the configs add only what those timers would give them, which favours it.
    """
    if core is not None:
        os.sched_setaffinity(0, {core})
    started = time.monotonic()
    results = tune(campaign, configs, back_end)
    call = time.monotonic() - started
    seconds = [(result["compile_time"] + result["benchmark_time"]) / 1000 for result in results]
    return {
        "version": sys.modules["kernel_tuner"].__version__,
        "back_end": back_end,
        "variants": len(results),
        "per_second": 1 / statistics.fmean(seconds),
        "relative_standard_error": statistics.stdev(seconds) / len(seconds) ** 0.5 / statistics.fmean(seconds),
        "whole_space_seconds": call + (len(campaign.configs()) - len(results)) * statistics.fmean(seconds),
    }


def winner(campaign, variants):
    """Its pick among variants compiled beforehand. Only its compile step is replaced, by a load of the binary."""
    sys.modules["torch"] = None
    from kernel_tuner.backends.nvcuda import CudaFunctions

    cubins = {label(variant.config): variant.cubin for variant in variants}

    def config_of(result):
        return {name: result[name] for name in campaign.parameters}

    def load(backend, instance):
        module = device.Module(cubins[label(config_of(instance.params))], {})
        backend.current_module, backend.func = module.handle, module.function(instance.name)
        return backend.func

    CudaFunctions.compile = load
    results = tune(campaign, [variant.config for variant in variants])
    return config_of(min(results, key=lambda result: result["time"]))


def evaluations_to_near(cache_file, seeds, strategies):
    """Its strategy that gets within 1% of a recording's optimum soonest in 9 runs of 10, and how many evaluations that takes.

    A run that does not get there counts as one evaluation over the limit, which favours it.
    """
    sys.modules["torch"] = None
    import kernel_tuner

    warnings.simplefilter("ignore")
    cache = json.loads(cache_file.read_text())
    names = cache["tune_params_keys"]
    near = 1.01 * min(entry["time"] for entry in cache["cache"].values() if isinstance(entry.get("time"), float))

    # Kernel Tuner takes a lambda apart by its source, and then passes it the values one by one.
    def recorded(config):
        return ",".join(str(config[name]) for name in names) in cache["cache"]

    def needed(strategy, seed):
        random.seed(seed)
        np.random.seed(seed)
        results, _ = kernel_tuner.tune_kernel(
            cache["kernel_name"],
            f"__global__ void {cache['kernel_name']}() {{}}",
            cache.get("problem_size", 1),
            [],
            cache["tune_params"],
            restrictions=recorded,
            cache=str(cache_file),
            simulation_mode=True,
            strategy=strategy,
            strategy_options={"max_fevals": min(MOST_EVALUATIONS, len(cache["cache"]))},
            quiet=True,
        )
        # A config that a strategy comes back to is listed again, but not measured again.
        distinct = {tuple(result[name] for name in names): result for result in results}.values()
        hits = (i for i, result in enumerate(distinct, 1) if "__error__" not in result and result["time"] <= near)
        return next(hits, MOST_EVALUATIONS + 1)

    counts = {name: sorted(needed(name, seed) for seed in range(seeds))[(9 * seeds - 1) // 10] for name in strategies}
    return min(counts.items(), key=lambda item: item[1])
