"""The two failures that only this subpackage has."""

from ..errors import InputError, NoAnswerError


class RefusedError(InputError):
    """An option of Kernel Tuner's that warptune cannot honour."""

    def __init__(self, option: str, reason: str) -> None:
        super().__init__(f"{option} is not supported: {reason}")


class VerificationError(NoAnswerError, RuntimeError):
    """Outputs differ from `answer`. Kernel Tuner raises a RuntimeError for that, which scripts may catch."""
