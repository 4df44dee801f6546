"""The command as `sweep` starts it. Its arguments come in a file, since a command line has little room."""

import json
import sys
from pathlib import Path

from .__main__ import LAUNCHER, restore_ctrl_c
from ._native import relayed_command

ARGUMENTS = "arguments.json"

if __name__ == "__main__":
    restore_ctrl_c()
    sys.exit(relayed_command(LAUNCHER, json.loads(Path(ARGUMENTS).read_bytes())))
