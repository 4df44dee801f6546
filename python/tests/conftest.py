import os
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("STARLING", PROJECT / "target/debug/starling")).absolute()


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def binary():
    """Runs the `starling` that Cargo has built, which is the judge of what the package gives."""

    def run(*arguments):
        return subprocess.run([BINARY, *arguments], check=True, capture_output=True, text=True).stdout

    return run
