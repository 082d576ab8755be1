"""Shows what the engine says while it works."""

import sys
from typing import TextIO

PROGRESS, NOTE = "progress: ", "note: "


class Progress:
    """One line that is redrawn, in a terminal or a notebook, and the engine's notes above it."""

    def __init__(self, wanted: bool | None) -> None:
        """With None, it is shown only where someone is watching."""
        self._stream: TextIO = sys.stderr
        self._redraws = self._stream.isatty() or type(self._stream).__module__.startswith("ipykernel")
        self._shown = self._redraws if wanted is None else wanted
        self._width = 0

    def show(self, line: str) -> None:
        """A line with neither mark is from the engine's log or the user's own function, and is always shown."""
        if line.startswith((PROGRESS, NOTE)) and not self._shown:
            return
        if line.startswith(PROGRESS) and self._redraws:
            self._draw(line.removeprefix(PROGRESS))
        else:
            self.erase()
            print(line.removeprefix(PROGRESS).removeprefix(NOTE), file=self._stream, flush=True)

    def erase(self) -> None:
        if self._width:
            self._draw("")
            self._stream.write("\r")

    def _draw(self, text: str) -> None:
        self._stream.write("\r" + text.ljust(self._width))
        self._stream.flush()
        self._width = len(text)
