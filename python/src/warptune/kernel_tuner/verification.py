"""Decides what each array is compared with. Kernel Tuner's scripts do not say which arrays are outputs."""

import inspect
import re
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..errors import InputError, warn
from ..results import Result
from . import arguments as values
from .errors import VerificationError
from .kernel import Kernel
from .report import why
from .util import get_config_string

# That of numpy.allclose, with which Kernel Tuner compares.
_ANSWER_RTOL = 1e-5
_TOTAL_RTOL = 1e-4
# The kernel may write such an array, and it is restored and guarded, but any finite contents pass.
_UNCOMPARED = {"output": True, "rtol": 0, "atol": sys.float_info.max}
_MISMATCH = re.compile(r"argument_(\d+)\[\d+\] is ")


class Verification:
    """`against` is what the winner's outputs are held to: answer, verify, baseline, totals or nothing."""

    def __init__(
        self, kernel: Kernel, answer: Sequence[Any] | None, atol: float, verify: Callable[..., Any] | None
    ) -> None:
        if answer is not None and len(answer) != len(kernel.values):
            raise InputError(f"answer has {len(answer)} entries, and arguments has {len(kernel.values)}")
        self._kernel = kernel
        self._answer = answer
        self._atol = atol
        self._verify = verify
        self._totals: dict[int, tuple[float, float]] = {}
        if verify is not None:
            self.against = "verify"
        elif answer is None:
            self.against = "baseline"
        else:
            self.against = "answer" if any(each is not None for each in answer) else "nothing"

    def arguments(self) -> list[dict[str, Any]]:
        return [each | self._keys(place) for place, each in enumerate(self._kernel.arguments)]

    def _keys(self, place: int) -> dict[str, Any]:
        if self.against == "answer" and self._answer is not None and self._answer[place] is not None:
            given, right = self._kernel.values[place], values.on_host(self._answer[place], f"answer[{place}]")
            if not isinstance(given, np.ndarray) or right.size != given.size:
                raise InputError(f"answer[{place}] must be None, or an array as long as arguments[{place}]")
            laid_out = np.empty_like(given, order="A")
            laid_out[...] = right.reshape(given.shape)
            if given.dtype.kind in "iu" and not np.allclose(laid_out, right.reshape(given.shape), 0, self._atol):
                raise InputError(f"answer[{place}] has numbers that arguments[{place}], of {given.dtype}, cannot hold")
            return {"expected": values.elements(laid_out), "rtol": _ANSWER_RTOL, "atol": self._atol}
        if place not in self._kernel.writable:
            return {}
        compared = self.against in ("baseline", "totals") and place not in self._totals
        return {"output": True} if compared else _UNCOMPARED

    def allows_partial_sums(self, results: Sequence[Result], baseline: dict[str, Any]) -> bool:
        """Runs the baseline and a variant that differs from it. If they split one total differently, that is no fault.

        The arrays that hold such sums are from then on held to their totals, and the search has to be repeated.
        """
        differing = _mismatches(results)
        if self.against != "baseline" or not differing:
            return False
        first, other = self._kernel.run(baseline), self._kernel.run(differing[0].config)
        for place in self._kernel.writable:
            before = self._kernel.values[place]
            if before.dtype.kind in "iuf":
                parts = [each[place][each[place] != before].astype(np.float64) for each in (first, other)]
                slack = _TOTAL_RTOL * np.linalg.norm(parts[0]) + _TOTAL_RTOL * abs(parts[0].sum())
                total = (parts[0].sum(), slack if before.dtype.kind == "f" else 0)
                # Were the counts equal, this would also excuse elements in the wrong order.
                if parts[0].size != parts[1].size and self._has_total(other[place], place, total):
                    self._totals[place] = total
        if self._totals:
            self.against = "totals"
            warn(
                f"the configurations write different elements of arguments[{min(self._totals)}] with the same total, so"
                " it is taken to hold partial sums, and only the winner's total is verified. If it does not, the kernel"
                f" is wrong for {self._words(differing[0].config)}; give `answer` or `verify`"
            )
        return bool(self._totals)

    def judge(self, results: Sequence[Result], winner: dict[str, Any]) -> None:
        """Raises where Kernel Tuner would, and warns of variants that it would not have noticed."""
        differing = _mismatches(results)
        if differing and self.against == "answer":
            raise self._failure(differing[0].config, why(differing[0]))
        if differing:
            warn(
                f"{len(differing)} of {len(results)} configurations cannot win, since their outputs differ from those of"
                f" the baseline. For {self._words(differing[0].config)}: {why(differing[0])}. If they rightly differ,"
                " give `verify`, or an `answer` of only None"
            )
        if self._verify is not None and not self._accepts(self._verify, self._kernel.run(winner)):
            raise self._failure(winner, "`verify` rejects its outputs")
        if self._totals:
            after = self._kernel.run(winner)
            for place, total in self._totals.items():
                if not self._has_total(after[place], place, total):
                    raise self._failure(winner, f"the partial sums in arguments[{place}] have another total")

    def _has_total(self, after: values.Array, place: int, total: tuple[float, float]) -> bool:
        return bool(abs(after[after != self._kernel.values[place]].sum(dtype=np.float64) - total[0]) <= total[1])

    def _accepts(self, verify: Callable[..., Any], after: list[Any]) -> bool:
        outputs = [
            each if isinstance(each, np.ndarray) and (not self._answer or self._answer[place] is not None) else None
            for place, each in enumerate(after)
        ]
        keywords = {"atol": self._atol} if "atol" in inspect.signature(verify).parameters else {}
        return bool(verify(self._answer, outputs, **keywords))

    def _words(self, config: dict[str, Any]) -> str:
        return get_config_string(self._kernel.space.params(config))

    def _failure(self, config: dict[str, Any], reason: str) -> VerificationError:
        return VerificationError(f"verification failed for {self._words(config)}: {reason}")


def _mismatches(results: Sequence[Result]) -> list[Result]:
    return [each for each in results if each.status == "wrong_result" and _MISMATCH.match(each.message or "")]
