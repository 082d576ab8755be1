"""The `warptune` command. It becomes the engine, so signals and the exit status are the engine's own."""

import os
import signal
import sys
from typing import NoReturn

from .engine import engine_environment, launcher
from .errors import MachineError

_MACHINE_STATUS = 3


def main() -> NoReturn:
    # Python ignores these two, and the engine and its compilers would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        engine = launcher()
        os.execve(engine, [str(engine), *sys.argv[1:]], engine_environment())
    except (MachineError, OSError) as error:
        print(f"warptune: cannot start the engine: {error}", file=sys.stderr)
        sys.exit(_MACHINE_STATUS)


if __name__ == "__main__":
    main()
