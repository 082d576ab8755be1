"""What `tune_kernel` and `run_kernel` share: a kernel with its arguments, as a campaign."""

import re
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from .. import campaign as campaigns
from ..engine import options
from ..errors import Error, InputError, NoAnswerError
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
_COMPILERS = {(C, "cc"), (C, "gcc"), (CUDA, "nvcc")}
# How the engine says that NVRTC lacks something, and how NVRTC refuses an option of nvcc's.
_NEEDS_NVCC = re.compile(r"compiler: nvcc|unrecognized option")
_UNUSABLE_BASELINE = re.compile(r"the baseline .* (does not compile|failed \(launch_error\))")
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
        if compiler is not None and (self.language, compiler) not in _COMPILERS:
            raise RefusedError(f"compiler={compiler!r}", "CUDA can ask for nvcc. C is compiled as C, by CC or else cc")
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
        if compiler == "nvcc":
            self._program.kernel["compiler"] = "nvcc"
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

    def ask(self, command: Callable[[dict[str, Any], dict[str, str]], _T], **keys: Any) -> _T:
        """Gives the campaign, with these further keys, and its files to one of the engine's commands."""
        kernel = self._program.kernel
        try:
            return command(
                {**self._campaign, "kernel": kernel, "arguments": self.arguments, **keys}, self._program.files
            )
        except Error as error:
            error.args = (values.in_scripts_words(str(error)),)
            # PyCUDA compiles with nvcc, so a script's source or options may need it.
            if self.language != CUDA or "compiler" in kernel or not _NEEDS_NVCC.search(str(error)):
                raise
        kernel["compiler"] = "nvcc"
        return self.ask(command, **keys)

    def search(self, command: Callable[[dict[str, Any], dict[str, str]], _T], **keys: Any) -> _T:
        """As `ask`. The baseline is the first configuration or, if that does not compile or launch, the last."""
        try:
            return self.ask(command, **keys)
        except (InputError, NoAnswerError) as first:
            if not _UNUSABLE_BASELINE.search(str(first)):
                raise
            self._campaign["parameters"] = {name: given[::-1] for name, given in self._campaign["parameters"].items()}
            try:
                return self.ask(command, **keys)
            except (InputError, NoAnswerError) as last:
                if not _UNUSABLE_BASELINE.search(str(last)):
                    raise
            first.args = (f"{first}\nThe last configuration fails too. If another would run, put its values first",)
            raise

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
