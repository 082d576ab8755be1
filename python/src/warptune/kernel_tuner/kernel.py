"""What `tune_kernel` and `run_kernel` share: a kernel with its arguments, as a campaign."""

import re
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .. import campaign as campaigns
from ..engine import options
from ..errors import InputError
from . import arguments as values
from .errors import RefusedError
from .launch import Launch
from .program import UNROLL, Program
from .source import CUDA, OPENCL, C, Source
from .space import Space

_T = TypeVar("_T")
# Kernel Tuner has no deadlines, so these are far above the engine's own.
_LIMITS = {"compile": "10m", "run": "2m"}
# Names that mean something else in the engine's expressions.
_RESERVED = {"time", "step", "ceil", "int", "sum", "all", "range"}
_CPP = re.compile(r"\bstd::|\btemplate\s*<|\busing namespace\b|#include\s*<\w+>")


class Kernel:
    def __init__(
        self,
        name: str,
        kernel_source: Any,
        problem_size: Any,
        arguments: Sequence[Any],
        tune_params: Mapping[str, Iterable[Any]],
        *,
        grid_div: Sequence[Any],
        block_size_names: Sequence[str] | None,
        lang: str | None,
        device: int,
        platform: int,
        smem_args: Mapping[str, Any] | None,
        cmem_args: Mapping[str, Any] | None,
        compiler: str | None,
        compiler_options: Sequence[str] | None,
        defines: Mapping[str, Any] | None,
    ) -> None:
        source = Source(kernel_source, lang)
        self.language = source.language
        self.device = _device(self.language, device, platform)
        if compiler is not None and (self.language != C or compiler not in ("cc", "gcc", "g++")):
            raise RefusedError(f"compiler={compiler!r}", "the environment variable CC chooses the compiler for C")
        self.space = Space(tune_params, lambda each: defines is None and UNROLL not in each and each not in _RESERVED)
        self.launch = Launch(self.space, problem_size, grid_div, block_size_names)
        texts = source.read(self.space, compiler_options or [])
        if self.language == C and (source.suffix == ".cu" or re.search(r"__global__|#include <cuda", texts.code)):
            raise RefusedError("lang='C' with CUDA code", "write a campaign whose kernel has `call: host`")
        if self.language == C and (found := _CPP.search(texts.code)):
            raise RefusedError(f"kernel_source in C++ ({found[0]})", "a function for the CPU is compiled as C")
        if self.language == C and (smem_args or cmem_args):
            raise RefusedError("smem_args" if smem_args else "cmem_args", "C has no such memory")
        self.values = [values.on_host(each, f"arguments[{place}]") for place, each in enumerate(arguments)]
        self.writable = values.writable(self.values, texts.formals(name, len(arguments)))
        self.returns_time = self.language == C and bool(re.search(rf"\bfloat\s+{re.escape(name)}\s*\(", texts.code))
        if defines is None:
            defines = {**self.launch.macros(), **{each: each for each in tune_params}, "kernel_tuner": 1}
        self._program = Program(name, texts, self.language, self.space, defines, compiler_options or [])
        self.arguments = [values.describe(f"argument_{place}", each) for place, each in enumerate(self.values)]
        self._campaign: dict[str, Any] = {
            "name": re.sub(r"[^A-Za-z0-9_]+", "-", name).strip("-_")[:64],
            "parameters": self.space.for_engine(),
            "limits": _LIMITS,
        }
        if self.language != C:
            self._campaign["launch"] = self.launch.for_engine(smem_args)
        if cmem_args:
            self._campaign["constants"] = [
                values.describe(symbol, np.atleast_1d(values.on_host(each, f"cmem_args[{symbol!r}]")))
                for symbol, each in cmem_args.items()
            ]

    def ask(self, command: Callable[[dict[str, Any], dict[str, str]], _T], repeat: int = 1, **keys: Any) -> _T:
        """Gives the campaign, with these further keys, and its files to one of the engine's commands."""
        kernel = dict(self._program.kernel)
        campaign = {**self._campaign, "kernel": kernel, "arguments": self.arguments, **keys}
        if repeat > 1:
            step = {"function": kernel.pop("function"), "repeat": repeat}
            campaign["steps"] = [step | ({"launch": campaign.pop("launch")} if "launch" in campaign else {})]
        try:
            return command(campaign, self._program.files)
        except InputError as error:
            # PyCUDA compiles with nvcc, so a script's source may need it. The engine says so when NVRTC lacks something.
            if self.language != CUDA or "compiler" in kernel or "compiler: nvcc" not in str(error):
                raise
        self._program.kernel["compiler"] = "nvcc"
        return self.ask(command, repeat, **keys)

    def run(self, config: Mapping[str, Any] | None = None) -> list[Any]:
        """The arguments after one run of a config of the engine's, which by default is the first."""
        arguments = [each | {"output": True} if at in self.writable else each for at, each in enumerate(self.arguments)]
        keys: dict[str, Any] = {"arguments": arguments, **({"baseline": config} if config else {})}
        with tempfile.TemporaryDirectory(prefix="warptune-") as folder:
            words = options(output=folder, device=self.device)
            self.ask(
                lambda campaign, files: campaigns.run("run", campaign, files, words, False),
                **keys,
            )
            return [
                values.restored(np.load(Path(folder, f"{argument['name']}.npy")), each)
                if isinstance(each, np.ndarray)
                else each
                for argument, each in zip(arguments, self.values, strict=True)
            ]


def _device(language: str, device: int, platform: int) -> str:
    if platform != 0:
        raise RefusedError(f"platform={platform}", "`device` counts through all platforms, as `warptune doctor` lists")
    if language == C:
        if device != 0:
            raise RefusedError(f"device={device}", "C runs on the CPU")
        return "cpu"
    return f"{'opencl' if language == OPENCL else 'cuda'}:{device}"
