"""The engine's answers. docs/commands.md says what each field means, and `document` is the whole JSON."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .errors import MachineError

Value = int | float | bool | str
Config = dict[str, Value]
Json = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Answer:
    document: Json = field(repr=False, compare=False)


_Answer = TypeVar("_Answer", bound=Answer)


def build(kind: type[_Answer], document: Json, **nested: Any) -> _Answer:
    """Takes each field from the key of its name, unless it is among `nested`."""
    known = {each.name: document[each.name] for each in dataclasses.fields(kind) if each.name in document}
    return kind(**known | nested, document=document)


@dataclass(frozen=True, kw_only=True)
class Pick(Answer):
    """A config with its time, and the checks that it has passed."""

    config: Config
    time_us: float
    interval_us: list[float]
    metrics: dict[str, float]
    checked: list[str] = field(default_factory=list)
    unchecked: dict[str, str] = field(default_factory=dict)
    options: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Best(Pick):
    """The config to use for one device and size."""

    device: str
    arch: str
    size: Config
    match: str
    fallback: str | None
    confirmed: bool
    ties: list[Pick]
    warnings: list[str]

    @staticmethod
    def of(document: Json) -> "Best":
        return build(Best, document, ties=[build(Pick, tie) for tie in document["ties"]])


@dataclass(frozen=True, kw_only=True)
class Target(Answer):
    """One size on one kind of device."""

    device: str
    arch: str
    size: Config
    counts: dict[str, int]
    reused: int
    best: Pick | None
    baseline: Pick | None
    ties: list[Pick]
    warnings: list[str]

    @staticmethod
    def of(document: Json) -> "Target":
        picks = {key: document[key] and build(Pick, document[key]) for key in ("best", "baseline")}
        return build(Target, document, ties=[build(Pick, tie) for tie in document["ties"]], **picks)


@dataclass(frozen=True, kw_only=True)
class Result(Answer):
    """What became of one variant."""

    device: str
    arch: str
    size: Config
    config: Config
    status: str
    time_us: float | None
    message: str | None
    finalist: bool
    metrics: dict[str, float] = field(default_factory=dict)


class Results(list[Result]):
    def to_dataframe(self) -> Any:
        """A pandas DataFrame with a column for each size, parameter and metric. One that clashes gets a suffix."""
        try:
            import pandas as pd
        except ImportError as error:
            raise MachineError("a DataFrame needs pandas: pip install pandas") from error
        rows = []
        for result in self:
            row: dict[str, object] = {
                key: getattr(result, key) for key in ("device", "arch", "status", "time_us", "finalist", "message")
            }
            for values in (result.size, result.config, result.metrics):
                row |= {name + "_" * (name in row): value for name, value in values.items()}
            rows.append(row)
        return pd.DataFrame(rows)


@dataclass(frozen=True, kw_only=True)
class Check(Answer):
    """A valid campaign's counts, over all its sizes."""

    name: str
    combinations: int
    variants: int
    warnings: list[str]


@dataclass(frozen=True, kw_only=True)
class Comparison(Answer):
    """One campaign's devices side by side."""

    size: Config
    devices: list[dict[str, Any]]
    transfer: list[list[float | None]]
    portable: dict[str, Any] | None
    cover: dict[str, Any]
    warnings: list[str]


@dataclass(frozen=True, kw_only=True)
class Changes(Answer):
    """A later run, judged against an earlier one."""

    regressed: bool
    changes: list[dict[str, Any]]
