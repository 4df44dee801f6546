import os
import signal
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("STARLING", PROJECT / "target/debug/starling")).absolute()

# A shell starts a job in the background with Ctrl-C ignored, and the tests that send it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def binary():
    """Runs the `starling` that Cargo has built, which is the judge of what the package gives."""

    def run(*arguments):
        return subprocess.run([BINARY, *arguments], check=True, capture_output=True, text=True).stdout

    return run
