"""Running Starling for the benchmarks. `STARLING` names a binary; without it a release build is made."""

import functools
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

BENCHES = Path(__file__).resolve().parent
PATCHES_EACH = {"boid": 50, "flock": 10, "life": 1, "termites": 25}


@functools.cache
def binary() -> str:
    if "STARLING" in os.environ:
        return os.environ["STARLING"]
    build = ["cargo", "build", "--release", "--quiet", "--config=profile.release.strip=false"]
    subprocess.run(build, cwd=BENCHES.parent, check=True)
    return str(BENCHES.parent / "target/release/starling")


class Finished(NamedTuple):
    printed: str
    milliseconds: float
    """Of processor time."""


def finished(command: list[str], stderr: int | None = None) -> Finished:
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True) as child:
        printed = child.stdout.read() if child.stdout else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {command}")
    return Finished(printed, 1e3 * (usage.ru_utime + usage.ru_stime))


def peak_bytes(*args: str) -> int:
    """By GNU time, since the peak of a child starts at that of its parent, and Python's is larger than a small run's."""
    command = ["/usr/bin/time", "--format=%M", binary(), *args, "--seed=1", "--threads=1"]
    return 1024 * int(subprocess.run(command, check=True, capture_output=True, text=True).stderr.split()[-1])


def run(*args: str, threads: int = 1, build: str | None = None) -> list[float]:
    """The numbers that a run prints. `build` names another binary."""
    ran = finished([build or binary(), "run", "--seed=1", f"--threads={threads}", *args])
    return [float(word) for word in ran.printed.split()]


def workload(
    name: str, agents: int, steps: int, threads: int = 1, later: tuple[Path, ...] = (), build: str | None = None
) -> tuple[float, float]:
    """Nanoseconds for an agent-step, and the check. Each program resets the timer at the end of its setup."""
    side = round((agents * PATCHES_EACH[name]) ** 0.5)
    agents = side * side if name == "life" else agents
    program = str(BENCHES / f"programs/{name}.logo")
    sizes = [f"--world={side}x{side}", f"--set=agents={agents}", f"--steps={steps}"]
    seconds, check = run(
        program, *map(str, later), *sizes, "-e", "print timer print check", threads=threads, build=build
    )
    return seconds * 1e9 / (agents * steps), check


@dataclass(frozen=True)
class Workload:
    model: str
    size: str
    steps: int
    repeats: int
    settings: str = ""


WOLVES = "--set=first-sheep=1000 --set=first-wolves=500 --set=regrowth=10"
FERTILITY = "--set=sheep-fertility=0.4 --set=wolf-fertility=0.2"
FIELD = [
    Workload("wolfsheep", "small", 100, 1000),
    Workload("wolfsheep", "large", 100, 30, f"--world=100x100 {WOLVES} {FERTILITY}"),
    Workload("flocking", "small", 100, 150),
    Workload("flocking", "large", 100, 50, "--world=150x150 --set=birds=400 --set=sight=15"),
    Workload("schelling", "small", 20, 700),
    Workload("schelling", "large", 20, 70, "--world=100x100 --set=people=8000 --set=reach=2 --set=wanted=8"),
]


def swept(work: Workload, out: Path, *later: Path) -> float:
    """Milliseconds for one run of a sweep, with the process's start, the monitors and the writing of the rows."""
    design = [f"--steps={work.steps}", f"--repeats={work.repeats}", *work.settings.split()]
    files = map(str, [BENCHES / f"field/{work.model}.logo", *later])
    command = [binary(), "sweep", *files, *design, "--seed=1", "--threads=1", "--restart", f"--out={out}"]
    return finished(command, subprocess.DEVNULL).milliseconds / work.repeats
