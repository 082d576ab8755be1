"""A plain timing harness that shares no code with warptune. Call its functions through processes.isolated.

A sample is the time between two events around one launch. Before it, a kernel reads four times the L2 cache's size,
which leaves the cache cold and clean. Samples are queued without waiting, so the host stays ahead of the GPU and its
launch latency stays out; the events' own cost, 2 to 3 us, stays in. Contenders take one sample each to a round, each
round in a new order, and a contender's time is the mean of the middle half of its samples.
"""

import random
import statistics
import time

import numpy as np

import device
from campaign import KERNELS
from cubins import compile_source

FULL_GRID, FULL_BLOCK = (1024, 1, 1), (512, 1, 1)


class Rig:
    """A campaign's arguments on the device."""

    def __init__(self, campaign):
        device.open_context()
        gpu = device.describe()
        self.campaign = campaign
        self.constants = campaign.constants()
        host = campaign.arguments()
        self.arguments = [device.upload(value) if isinstance(value, np.ndarray) else value for value in host]
        self.output = self.arguments[campaign.output_index()]
        self.output_bytes = host[campaign.output_index()].nbytes
        self.tools = device.Module(compile_source((KERNELS / "harness.cu").read_text(), [], gpu["arch"]), {})
        size = 4 * gpu["l2_bytes"]
        self.flush = self.tools.launcher("flush", FULL_GRID, FULL_BLOCK, [device.zeros(size), np.uint32(size // 16)])

    def load(self, variant):
        module = device.Module(variant.cubin, self.constants)
        grid, block = (self.campaign.extent(key, variant.config) for key in ("grid", "block"))
        return module, module.launcher(self.campaign.function, grid, block, self.arguments)

    def samples(self, launches):
        pairs = []
        for launch in launches:
            self.flush()
            start = device.event()
            launch()
            pairs.append((start, device.event()))
        return [device.microseconds(*pair) for pair in pairs]

    def race(self, launches, rounds):
        for launch in launches:
            launch()
        shuffler = random.Random(1)
        order = [i for _ in range(rounds) for i in shuffler.sample(range(len(launches)), len(launches))]
        taken = [[] for _ in launches]
        for i, sample in zip(order, self.samples([launches[i] for i in order]), strict=True):
            taken[i].append(sample)
        return [statistics.fmean(sorted(samples)[rounds // 4 : rounds - rounds // 4]) for samples in taken]


def race(campaign, variants, rounds):
    """Each variant's time, in us."""
    rig = Rig(campaign)
    return rig.race([rig.load(variant)[1] for variant in variants], rounds)


def race_against_copy(campaign, variant, rounds):
    """The times, in us, of the variant and of a device-to-device copy the size of its output."""
    rig = Rig(campaign)
    source = device.upload(np.frombuffer(np.random.default_rng(1).bytes(rig.output_bytes), np.uint8))
    return rig.race([rig.load(variant)[1], lambda: device.copy(rig.output, source, rig.output_bytes)], rounds)


def gpu_side_rate(campaign, variants):
    """Variants a second with compiling free: load, verify on the device, seven cold samples, unload."""
    rig = Rig(campaign)
    expected, differences = device.zeros(rig.output_bytes), device.zeros(4)
    rig.load(variants[0])[1]()
    device.copy(expected, rig.output, rig.output_bytes)
    words = np.uint32(rig.output_bytes // 4)
    compare = rig.tools.launcher("compare", FULL_GRID, FULL_BLOCK, [rig.output, expected, words, differences])
    device.synchronize()
    started = time.perf_counter()
    for variant in variants:
        module, launch = rig.load(variant)
        device.clear(rig.output, rig.output_bytes)
        launch()
        compare()
        if device.download(differences, np.uint32, 1)[0]:
            raise RuntimeError(f"{variant.config} and {variants[0].config} give different outputs")
        rig.samples([launch] * 7)
        module.unload()
    return len(variants) / (time.perf_counter() - started)
