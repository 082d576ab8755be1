"""Works out which steps run, and with what launch."""

from dataclasses import dataclass

from ..errors import InputError
from .formula import Formula, Names
from .manifest import Step

_MOST_LAUNCHES = 256
_LARGEST_EXTENT = 2**31 - 1
Extent = tuple[int, int, int]


@dataclass(frozen=True)
class Launch:
    """One run of a step, without its grid, which may depend on how many of its blocks the GPU holds."""

    place: int
    step: Step
    names: Names
    block: Extent
    cluster: Extent
    shared_bytes: int
    cooperative: bool
    carveout: int


def launches(steps: list[Step], names: Names) -> list[Launch]:
    found = []
    for place, step in enumerate(steps):
        if step.when is None or step.when.value(names):
            for run in range(step.repeat.whole(names, 0, _MOST_LAUNCHES) if step.repeat else 1):
                found.append(_launch(place, step, {"step": run, **names}))
    if not 0 < len(found) <= _MOST_LAUNCHES:
        raise InputError(f"the steps come to {len(found)} launches, and must come to 1 to {_MOST_LAUNCHES}")
    return found


def extent(formulas: list[Formula], names: Names) -> Extent:
    """One formula may give all the axes as a list."""
    axes = [(formula, formula.value(names)) for formula in formulas]
    if len(axes) == 1 and isinstance(values := axes[0][1], list | tuple | range) and 0 < len(values) <= 3:
        axes = [(formulas[0], value) for value in values]
    x, y, z = [formula.as_whole(value, 1, _LARGEST_EXTENT) for formula, value in axes] + [1] * (3 - len(axes))
    return x, y, z


def _launch(place: int, step: Step, names: Names) -> Launch:
    return Launch(
        place,
        step,
        names,
        extent(step.block, names),
        extent(step.cluster, names),
        step.shared_bytes.whole(names, 0, _LARGEST_EXTENT) if step.shared_bytes else 0,
        bool(step.cooperative and step.cooperative.value(names)),
        step.carveout.whole(names, -1, 100) if step.carveout else -1,
    )
