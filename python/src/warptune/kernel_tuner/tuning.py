"""Has the engine search a script's space, and raises or warns of what the script must know."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..client import Run, tune_here
from ..errors import MachineError, NoAnswerError, warn
from ..results import Result
from .arguments import in_scripts_words
from .errors import RefusedError, VerificationError
from .kernel import Kernel
from .verification import Verification

# How the engine says that a variant cannot be ranked, in a warning or an error.
_NOT_POSITIVE = "positive value"
_NO_ENERGY = re.compile(r"this device has no energy counter.*")


@dataclass(frozen=True)
class Tuning:
    """`keys` are further keys of the campaign, and `words` the options of `tune`."""

    kernel: Kernel
    verification: Verification
    objective: str
    keys: dict[str, Any]
    words: Sequence[str]
    progress: bool | None

    def verified(self) -> tuple[Run, list[Result]]:
        """The results are in the order of the script's values."""
        run, results = self._search()
        for each in results:
            self.kernel.space.raise_own_failure(each.config)
        self._require_positive(" ".join(run.warnings))
        baseline = run.targets[0].baseline
        if baseline and self.verification.allows_partial_sums(results, baseline.config):
            run, results = self._search()
        self.verification.judge(results, run.best.config)
        # A script has no say over the cache, and outputs that are not compared have no tolerance to check.
        irrelevant = ["with a cold cache"]
        if self.verification.against not in ("answer", "baseline"):
            irrelevant.append("the outputs are within tolerance before the run")
        for caution in run.warnings:
            if not caution.startswith(tuple(irrelevant)):
                warn(in_scripts_words(caution))
        return run, results

    def metered(self) -> list[Result]:
        """The results of a search that measures energy."""
        try:
            return self._search(objective="energy")[1]
        except NoAnswerError as error:
            if lack := _NO_ENERGY.search(str(error)):
                raise MachineError(f"NVMLObserver: {lack[0]}") from None
            raise

    def _search(self, **keys: Any) -> tuple[Run, list[Result]]:
        try:
            run = self.kernel.search(self._tune, arguments=self.verification.arguments(), **self.keys | keys)
        except NoAnswerError as error:
            if self.verification.against == "answer" and ", expected " in str(error):
                raise VerificationError(str(error)) from None
            self._require_positive(str(error))
            raise
        return run, sorted(run.results(), key=lambda each: self.kernel.space.order(each.config))

    def _tune(self, campaign: dict[str, Any], files: dict[str, str]) -> Run:
        return tune_here(campaign, files, self.words, self.progress)

    def _require_positive(self, said: str) -> None:
        if _NOT_POSITIVE in said:
            reason = "its metric must be above 0 for every configuration, since they are compared by ratio"
            raise RefusedError(f"objective={self.objective!r}", reason) from None
