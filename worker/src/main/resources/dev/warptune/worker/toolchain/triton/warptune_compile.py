"""Compiles one variant as a real launch would, so that Triton itself specialises it, and says how it is launched."""

from __future__ import annotations

import contextlib
import io
import json
import os
import re
import struct
import sys
import tempfile
import traceback
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import triton
import triton.language as tl
from triton import knobs
from triton._C import libtriton
from triton.backends.compiler import GPUTarget
from triton.backends.nvidia.compiler import CUDABackend
from triton.runtime import cache
from triton.runtime.autotuner import Heuristics
from triton.runtime.errors import OutOfResources
from triton.tools.tensor_descriptor import TensorDescriptor
from warptune_modules import SourceTree

Json = Mapping[str, Any]
TRIED = ("3.5", "3.6")
# PyTorch's names, where they differ from a campaign's.
TORCH_TYPES = {"float8_e4m3": "float8_e4m3fn"}
SWIZZLE_BYTES = (0, 32, 64, 128)
L2_PROMOTION_BYTES = 128


class MisfitError(Exception):
    """The campaign's arguments and parameters are not those of the function."""


@dataclass(frozen=True)
class ElementType:
    """Stands in for a torch.dtype, which Triton knows by its text."""

    name: str

    def __str__(self) -> str:
        return f"torch.{TORCH_TYPES.get(self.name, self.name)}"

    @property
    def itemsize(self) -> int:
        return int(next(iter(re.findall(r"\d+", self.name)), 8)) // 8

    @property
    def is_floating_point(self) -> bool:
        return "float" in self.name


@dataclass(frozen=True)
class Pointer:
    """Stands in for a tensor."""

    argument: str
    dtype: ElementType
    misalignment: int

    def data_ptr(self) -> int:
        return self.misalignment


@dataclass(frozen=True)
class Driver:
    """Stands in for Triton's driver. Each architecture is a device."""

    architecture: int

    def get_current_device(self) -> int:
        return self.architecture

    def get_current_stream(self, device: int) -> int:
        return 0

    def get_current_target(self) -> GPUTarget:
        return GPUTarget("cuda", self.architecture, 32)


class Compiler:
    def __init__(self) -> None:
        tried = ".".join(triton.__version__.split(".")[:2]) in TRIED
        untried = "" if tried else f" (untried; {' and '.join(TRIED)} are supported)"
        self.version = f"triton {triton.__version__}{untried} with ptxas {knobs.nvidia.ptxas.version}"
        self.location = str(Path(triton.__file__).parent)
        self._root = ""
        self._tree: SourceTree | None = None
        # The cache lasts no longer than a source, so it need not hash all of Triton, which takes a second.
        cache.triton_key = lambda: triton.__version__
        knobs.compilation.store_binary_only = knobs.nvidia.dump_ptxas_log = True
        _specialise_without_torch()
        assemble = CUDABackend.make_cubin

        def make_cubin(backend: Any, ptx: str, metadata: dict[str, Any], *rest: Any) -> Any:
            with contextlib.redirect_stdout(io.StringIO()) as log:
                cubin = assemble(backend, ptx, metadata, *rest)
            start = ptx.index(".entry ")
            metadata.update(declaration=ptx[start : ptx.index("{", start)], ptxas_log=log.getvalue())
            return cubin

        CUDABackend.make_cubin = make_cubin

    def answer(
        self, root: str, source: str, folders: list[str], function: str, text: str, target: str
    ) -> tuple[bytes, str, list[str]]:
        """Gives the cubin, the log, and the kernel's declaration and calling convention. A failure has only a log."""
        try:
            wanted = json.loads(text)
            triton.runtime.driver.set_active(Driver(int(re.sub(r"\D", "", target))))
            # The processes share it, so sizes that Triton specialises alike are compiled once.
            knobs.cache.dir = str(Path(root).with_name("cache"))
            kernel, heuristics = _unwrapped(self._function(root, source, folders, function))
            values = _bound(kernel, wanted, {name for each in heuristics for name in each})
            for name, heuristic in (item for each in heuristics for item in each.items()):
                values[name] = heuristic(values)
            compiled = _compile(kernel, values)
            convention = json.dumps(_convention(compiled, values))
            return compiled.kernel, compiled.metadata.ptxas_log, [compiled.metadata.declaration, convention]
        except MisfitError as error:
            return b"", f"arguments: {error}", []
        except (Exception, SystemExit) as error:  # noqa: BLE001 - it is the variant's result
            # A module whose statement failed is only half defined.
            if not isinstance(error, triton.TritonError):
                self._root = ""
            return b"", _explained(error, Path(root)).replace(f"{root}{os.sep}", ""), []

    def _function(self, root: str, source: str, folders: list[str], name: str) -> Any:
        if self._tree is None or root != self._root:
            if self._tree:
                self._tree.remove()
            self._tree = None
            self._root, self._tree = root, SourceTree(Path(root), source, folders)
        try:
            return getattr(self._tree.main, name)
        except AttributeError as error:
            if str(error).endswith(f"has no attribute '{name}'"):
                raise LookupError(f"{source} has no @triton.jit function named {name}") from None
            raise


def _specialise_without_torch() -> None:
    """Triton 3.6 imports PyTorch as it specialises its first argument. That takes seconds, and no tensor comes here."""
    specialise = getattr(libtriton, "native_specialize_impl", None)
    if specialise and "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            specialise(CUDABackend, 0, False, True, True)
        finally:
            del sys.modules["torch"]


def _unwrapped(function: Any) -> tuple[Any, list[dict[str, Any]]]:
    """The kernel, and the heuristics around it from the outermost in."""
    heuristics, name = [], getattr(function, "__name__", type(function).__name__)
    while not isinstance(function, triton.JITFunction):
        if not hasattr(function, "fn"):
            raise LookupError(f"{name} is no @triton.jit function")
        if isinstance(function, Heuristics):
            heuristics.append(function.values)
        function = function.fn
    return function, heuristics


def _bound(kernel: Any, wanted: Json, computed: set[str]) -> dict[str, Any]:
    """The keywords of the launch. Arguments go by name if the kernel has all their names, and otherwise in order."""
    known = [*kernel.arg_names, *wanted["options"]]
    values = {name: _parameter(value) for name, value in wanted["config"].items() if name in known}
    arguments = wanted["call"]["arguments"]
    names = [argument["name"] for argument in arguments]
    if not set(names) <= set(kernel.arg_names):
        places = [name for name in kernel.arg_names if name not in values and name not in computed]
        stranger = next(name for name in names if name not in kernel.arg_names)
        if len(names) > len(places) or any(a != b and a in places for a, b in zip(names, places, strict=False)):
            raise MisfitError(
                f"{kernel.__name__} has no argument {stranger}, and the campaign's {len(names)} arguments are not its"
                f" own in order: {', '.join(places)}"
            )
        names = places[: len(names)]
    if twice := [name for name in names if name in values]:
        raise MisfitError(f"{twice[0]} is both a parameter and an argument")
    values |= {name: _argument(argument) for name, argument in zip(names, arguments, strict=True)}
    for each in kernel.params:
        if each.name not in values and each.name not in computed:
            if not each.has_default:
                key = "parameters" if each.is_constexpr else "arguments"
                raise MisfitError(f"{kernel.__name__} takes {each.name}, which the campaign lacks; add it to '{key}'")
            values[each.name] = each.default
    return values


def _parameter(value: Any) -> Any:
    if value == "None":
        return None
    return getattr(tl, value[3:]) if isinstance(value, str) and value.startswith("tl.") else value


def _argument(argument: Json) -> Any:
    kind = ElementType(argument["type"])
    if argument["value"] is not None:
        return (bool if kind.name == "bool" else float if kind.is_floating_point else int)(argument["value"])
    pointer = Pointer(argument["name"], kind, argument["misalignment"])
    if (layout := argument["layout"]) is None:
        return pointer
    padding = "nan" if argument["nan_outside"] else "zero"
    return TensorDescriptor(pointer, layout["shape"], [*layout["strides"], 1], layout["box"], padding)


def _compile(kernel: Any, values: dict[str, Any]) -> Any:
    try:
        return kernel.run(grid=(1,), warmup=True, **values)
    except RuntimeError as error:
        # MLIR's reason goes only to stderr. That is captured in a second try, since a crash would lose it.
        with tempfile.TemporaryFile("w+", errors="replace") as capture, contextlib.suppress(RuntimeError):
            own = os.dup(2)
            os.dup2(capture.fileno(), 2)
            try:
                kernel.run(grid=(1,), warmup=True, **values)
            finally:
                os.dup2(own, 2)
                os.close(own)
                capture.seek(0)
                reasons = [line for line in capture if "error:" in line]
        raise RuntimeError("".join(reasons[:3]) + str(error)) from None
    finally:
        kernel.device_caches.clear()


def _convention(compiled: Any, values: dict[str, Any]) -> Json:
    """As CallingConvention.java has it."""
    metadata = compiled.metadata
    layouts = iter(getattr(metadata, "tensordesc_meta", None) or [])
    parameters = [
        each for name, kind in compiled.src.signature.items() for each in _passed(kind, values[name], layouts)
    ]
    # Pointers to scratch memory follow: the kernel's own, and then a profiler's.
    hidden = metadata.declaration.count(".param ") - len(parameters)
    if hidden not in (1, 2):
        raise LookupError(f"this Triton passes {metadata.name} other parameters than {' and '.join(TRIED)} do")
    size = metadata.global_scratch_size
    parameters += [{"kind": "workspace", "bytes_for_each_block": size} if size else _constant(0), _constant(0)][:hidden]
    return {
        "shape": {
            "threads": 32 * metadata.num_warps,
            "shared_bytes": metadata.shared,
            "cooperative": metadata.launch_cooperative_grid,
        },
        "cluster": dict(zip("xyz", getattr(metadata, "cluster_dims", (metadata.num_ctas, 1, 1)), strict=True)),
        "parameters": parameters,
        "too_much_shared": str(OutOfResources(metadata.shared, "LIMIT", "shared memory")),
    }


def _passed(kind: Any, value: Any, layouts: Iterator[Json]) -> Iterator[Json]:
    """What the kernel gets for one argument. It gets nothing for one that is compiled in."""
    if isinstance(kind, tuple):
        for part, item in zip(kind, value, strict=True):
            yield from _passed(part, item, layouts)
    elif kind == "constexpr":
        return
    elif isinstance(value, Pointer):
        yield {"kind": "address", "argument": value.argument}
    elif isinstance(value, TensorDescriptor):
        yield from _descriptor(value, next(layouts, None))
    elif kind == "bf16":
        yield _constant(int.from_bytes(struct.pack("<f", value)[2:], "little"))
    elif code := {"fp16": "e", "fp32": "f", "fp64": "d"}.get(kind):
        yield _constant(int.from_bytes(struct.pack(f"<{code}", value), "little"))
    else:
        yield _constant(int(value))


def _descriptor(value: Any, layout: Json | None) -> Iterator[Json]:
    extents = [_constant(number) for number in (*value.shape, *value.strides)]
    if layout is None:
        # Before sm_90 the kernel computes the addresses itself.
        yield from [{"kind": "address", "argument": value.base.argument}, *extents, _constant(value.padding == "nan")]
    elif layout["fp4_padded"]:
        raise LookupError("warptune cannot pass a tensor descriptor of padded FP4")
    else:
        yield {
            "kind": "descriptor",
            "argument": value.base.argument,
            "layout": {
                "shape": value.shape,
                "strides": value.strides[:-1],
                "box": layout["block_size"],
                "swizzle_bytes": SWIZZLE_BYTES[layout["swizzle"]],
                "promotion_bytes": L2_PROMOTION_BYTES,
            },
        }
    yield from extents


def _constant(bits: int) -> Json:
    return {"kind": "constant", "bits": (bits + 2**63) % 2**64 - 2**63}


def _explained(error: BaseException, root: Path) -> str:
    """Triton's own message, after a line with the place and the cause, since a summary shows only that line."""
    if isinstance(error, triton.CompilationError):
        innermost = error
        while isinstance(innermost.__cause__, triton.CompilationError) and _place(innermost.__cause__, root):
            innermost = innermost.__cause__
        cause: BaseException = innermost
        while cause.__cause__:
            cause = cause.__cause__
        words = getattr(cause, "error_message", None) or ("" if cause is innermost else str(cause))
        return f"{_place(innermost, root)}{words or type(cause).__name__}\n{innermost}"
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: {error.msg}"
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(str(root))]
    return f"{own[-1].filename}:{own[-1].lineno}: {type(error).__name__}: {error}" if own else str(error) or repr(error)


def _place(error: Any, root: Path) -> str:
    """Triton counts lines from the function's first, and names no file. Empty for a function of its own."""
    for file in root.rglob("*.py"):
        lines = [line.strip() for line in file.read_text(errors="replace").splitlines()]
        function = [line.strip() for line in (error.src or "").splitlines()]
        for start in range(len(lines)):
            if function and lines[start : start + len(function)] == function:
                return f"{file}:{start + getattr(error.node, 'lineno', 1)}: "
    return ""
