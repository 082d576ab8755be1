"""Kernels run in the engine's processes, so the only observer is one that asks for what the engine measures."""
