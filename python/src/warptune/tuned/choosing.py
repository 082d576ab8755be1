"""The rule of `best` and of the exported header: which config serves an architecture and a size."""

import math
import numbers
import re
from collections.abc import Mapping

from ..errors import InputError, NoAnswerError
from .manifest import Candidate, Choice, Manifest, Size

# Ratios that are equal on paper can differ by this much as floats.
_ROUNDING = 1e-9
_NVIDIA = re.compile(r"(?:sm_?|compute_)?(\d{1,2})\.?(\d)[af]?")


def arch_number(arch: str) -> int | None:
    """90 for sm_90, and None for what is not an NVIDIA GPU's architecture."""
    found = _NVIDIA.fullmatch(arch.strip().lower())
    return int(found[1] + found[2]) if found else None


def shown(values: Mapping[str, object]) -> str:
    return ",".join(f"{name}={value}" for name, value in values.items())


def choose(manifest: Manifest, arch: str, given: Mapping[str, object]) -> tuple[Choice, Candidate, Size]:
    """Also gives every size, with those that the caller may leave out."""
    tuned_arch = _nearest_arch(manifest, arch)
    choices = [choice for choice in manifest.choices if choice.arch == tuned_arch]
    if not choices:
        raise NoAnswerError(f"no variant of {manifest.name} has passed on {tuned_arch}")
    asked = {name: _number(name, value) for name, value in given.items()}
    size = _completed(manifest, choices, asked)
    if any(place.arch == tuned_arch and place.size == size for place in manifest.failed):
        raise NoAnswerError(f"no variant of {manifest.name} has passed on {tuned_arch} at {shown(size)}")
    choice = next((each for each in choices if each.size == size), None)
    if choice is not None:
        return choice, choice.winner, size
    choice = _nearest_size(choices, asked)
    obstacles = [
        f"its code or data is made for {name}={choice.size[name]}"
        for name in choice.at_size.fixed_sizes
        if size[name] != choice.size[name]
    ]
    for candidate in [] if obstacles else choice.alternatives:
        broken = next((each for each in candidate.requires if not each.holds(candidate.config | size)), None)
        if broken is None:
            return choice, candidate, size
        obstacles.append(f"{shown(candidate.config)} needs {broken.text}")
    raise NoAnswerError(
        f"no config of {manifest.name} is known to be valid at {shown(size)}, so tune that size too. At the nearest,"
        f" {shown(choice.size)}, {'; '.join(obstacles) or 'every config is known to be wrong at some other size'}"
    )


def _nearest_arch(manifest: Manifest, arch: str) -> str:
    tuned = sorted({place.arch for place in (*manifest.choices, *manifest.failed)})
    wanted = arch_number(arch)
    for each in tuned:
        if each == arch or (wanted is not None and arch_number(each) == wanted):
            return each
    numbered = {number: choice.arch for choice in manifest.choices if (number := arch_number(choice.arch))}
    if wanted is None or not numbered:
        raise NoAnswerError(f"{manifest.name} was tuned for {', '.join(tuned)}, and none of those stands in for {arch}")
    return numbered[min(numbered, key=lambda number: (number // 10 != wanted // 10, abs(number - wanted), number))]


def _number(name: str, value: object) -> int | float:
    if isinstance(value, numbers.Integral):
        return int(value)
    if not isinstance(value, numbers.Real) or not math.isfinite(value):
        raise InputError(f"the size {name} is a number, and not {value!r}")
    return int(float(value)) if float(value).is_integer() else float(value)


def _completed(manifest: Manifest, choices: list[Choice], asked: Size) -> Size:
    operation = manifest.operations[choices[0].operation]
    if unknown := asked.keys() - set(operation.sizes):
        raise InputError(f"{manifest.name} has no size '{min(unknown)}'; it has {', '.join(operation.sizes) or 'none'}")
    size: Size = {}
    for name in operation.sizes:
        formula = operation.computed_sizes.get(name)
        tuned = {choice.size[name] for choice in choices}
        if name in asked:
            size[name] = asked[name]
        # --size may have replaced what the formula gives.
        elif formula and all(formula.value(choice.size) == choice.size[name] for choice in choices):
            size[name] = _number(name, formula.value(size))
        elif len(tuned) == 1:
            size[name] = tuned.pop()
        else:
            raise InputError(
                f"{manifest.name} was tuned at several values of {name}, so give it, as {name}={max(tuned)}"
            )
    return size


def _nearest_size(choices: list[Choice], asked: Size) -> Choice:
    """The ratios of the sizes are multiplied, and the larger of two that are equally near wins."""

    def logarithm(value: float) -> float:
        return math.log(value if value > 0 else 0.5)

    distances = [sum(abs(logarithm(asked[name]) - logarithm(each.size[name])) for name in asked) for each in choices]
    least = min(distances)
    nearest = [each for each, distance in zip(choices, distances, strict=True) if distance <= least + _ROUNDING]
    return max(nearest, key=lambda choice: list(choice.size.values()))
