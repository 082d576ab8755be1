"""Calls the kernels of a file from `export --format tuned`. It needs neither the engine nor a store."""

from .kernel import TunedKernel, load

__all__ = ["TunedKernel", "load"]
