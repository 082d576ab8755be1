"""Compiles variants with NVRTC, one translation unit each, with no help from warptune."""

import os
from dataclasses import dataclass

from cuda.bindings import nvrtc

from processes import CHILDREN, DEADLINE_SECONDS


@dataclass(frozen=True)
class Variant:
    config: dict
    cubin: bytes


def compile_source(source, options, arch):
    encoded = [option.encode() for option in (f"-arch={arch}", "--minimal", *options)]
    _, program = nvrtc.nvrtcCreateProgram(source.encode(), b"kernel.cu", 0, [], [])
    try:
        (status,) = nvrtc.nvrtcCompileProgram(program, len(encoded), encoded)
        if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
            log = bytearray(nvrtc.nvrtcGetProgramLogSize(program)[1])
            nvrtc.nvrtcGetProgramLog(program, log)
            raise RuntimeError(f"{status.name}: {log.decode()}")
        cubin = bytearray(nvrtc.nvrtcGetCUBINSize(program)[1])
        nvrtc.nvrtcGetCUBIN(program, cubin)
        return bytes(cubin)
    finally:
        nvrtc.nvrtcDestroyProgram(program)


def build(campaign, configs, arch):
    source = campaign.source
    jobs = [
        (source, [*campaign.options, *(f"-D{name}={value}" for name, value in campaign.macros(config).items())], arch)
        for config in configs
    ]
    with CHILDREN.Pool(min(len(jobs), len(os.sched_getaffinity(0)))) as pool:
        cubins = pool.starmap_async(compile_source, jobs, chunksize=1).get(DEADLINE_SECONDS)
    return [Variant(config, cubin) for config, cubin in zip(configs, cubins, strict=True)]
