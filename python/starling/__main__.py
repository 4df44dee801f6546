"""The `starling` command."""

import signal
import sys

from ._native import command

# Without -P, a user's own signal.py in the current folder would be imported.
LAUNCHER = [sys.executable, "-P", "-m", "starling"]


def restore_ctrl_c() -> None:
    """Python's handler would wait for the command to return."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def main() -> int:
    restore_ctrl_c()
    return command(LAUNCHER, sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
