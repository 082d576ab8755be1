"""Kernel Tuner's `tune_kernel` and `run_kernel`, on warptune's engine. See docs/kernel-tuner.md."""

from ..errors import MachineError

try:
    import numpy  # noqa: F401
except ImportError as error:
    raise MachineError("warptune.kernel_tuner needs NumPy: pip install numpy") from error

from . import file_utils, strategies, util
from .errors import RefusedError, VerificationError
from .interface import run_kernel, tune_kernel

__all__ = ["RefusedError", "VerificationError", "file_utils", "run_kernel", "strategies", "tune_kernel", "util"]


def __getattr__(name: str) -> object:
    raise AttributeError(f"warptune.kernel_tuner has no {name!r}; it has {', '.join(__all__)}")
