"""What goes wrong, by who can mend it."""


class Error(Exception):
    """Any failure of warptune."""


class NoAnswerError(Error):
    """No variant passed, or nothing matches the question."""


class InputError(Error):
    """A mistake in a campaign or in a call."""


class MachineError(Error):
    """The machine lacks something, such as a GPU, a compiler, a server or NumPy, or the engine was killed."""
