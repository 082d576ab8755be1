"""Runs an installed Kernel Tuner on a campaign, verifying nothing. Call its functions through processes.isolated.

It gets its cuda-python back end (lang="nvcuda"), its default seven samples, and NVRTC's --minimal, which shortens every
compile. Its `parallel` option gives each Ray worker a GPU of its own, so it does nothing on one GPU. Its CuPy back
end is not used: version 1.4.0 failed to start it with CuPy 14.2, and CuPy keeps compiled modules in memory, a compile
cache that would spare it most compiles where the block size is launch-only.
"""

import os
import re
import statistics
import sys
import time
import warnings

import device
from campaign import label


class BruteForce:
    """What Kernel Tuner's brute_force strategy does, on the given points of the space."""

    def __init__(self, points):
        self.points = points

    def tune(self, _space, runner, settings):
        return runner.run(self.points, settings)


def tune(campaign, configs):
    """Kernel Tuner's results for these configs, in their order."""
    # It imports PyTorch wherever that is installed, which takes seconds and serves nothing here.
    sys.modules["torch"] = None
    import kernel_tuner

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
        lang="nvcuda",
        strategy=BruteForce([tuple(config[name] for name in parameters) for config in configs]),
        quiet=True,
    )
    if failed := [result for result in results if "__error__" in result]:
        raise RuntimeError(f"Kernel Tuner failed on {len(failed)} variants, first on {failed[0]}")
    return results


def speed(campaign, configs, core):
    """Its rate from its own compile and benchmark timers: start-up, warm-up and bookkeeping are not charged."""
    if core is not None:
        os.sched_setaffinity(0, {core})
    started = time.monotonic()
    results = tune(campaign, configs)
    seconds = [(result["compile_time"] + result["benchmark_time"]) / 1000 for result in results]
    return {
        "version": sys.modules["kernel_tuner"].__version__,
        "variants": len(results),
        "per_second": 1 / statistics.fmean(seconds),
        "relative_standard_error": statistics.stdev(seconds) / len(seconds) ** 0.5 / statistics.fmean(seconds),
        "seconds_with_start_up": time.monotonic() - started,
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
