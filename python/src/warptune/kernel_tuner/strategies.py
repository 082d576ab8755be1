"""Kernel Tuner's strategies as attributes, since a script may give one as a module in place of its name."""


def __getattr__(name: str) -> str:
    if name.startswith("_"):
        raise AttributeError(name)
    return name
