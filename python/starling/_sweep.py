"""`starling sweep` as a function. It runs the command itself, so both give one table and go on with each other's work."""

import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from . import _tables
from .__main__ import LAUNCHER
from ._errors import StarlingError, StarlingWarning
from ._model import Model, Turns, check_program, checked_seed, checked_world, items, whole
from ._native import declared_files
from ._tables import Data, FilePath

GUARD = re.compile(r"^'(?= *[-=+@\t\r\n＝＋－＠])")
"""The apostrophe that keeps a spreadsheet from running a label such as `-20% contacts`."""


def sweep(
    *files: FilePath,
    text: str | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    design: Data | None = None,
    repeats: int = 1,
    same_seeds: bool = False,
    steps: int | None = None,
    until: str | None = None,
    measures: Mapping[str, str] | None = None,
    every: int | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    data: Mapping[str, Data] | None = None,
    world: tuple[int, int] | None = None,
    turns: Turns | None = None,
    threads: int | None = None,
    out: FilePath | None = None,
    restart: bool = False,
    turtles: FilePath | None = None,
    patches: FilePath | None = None,
    links: FilePath | None = None,
    columns: Sequence[str] = (),
    slurm: bool | Sequence[str] = False,
    tasks: int | str | None = None,
) -> pd.DataFrame:
    """Runs a program many times on all cores, and gives the table of `starling sweep`.

    `files`, `text`, `settings`, `data`, `world` and `turns` are as for `Model`. A run that fails has its message in
    the column `error`, and there is a warning.

    Args:
        vary: The values for each slider, switch or chooser that it names. Several are crossed.
        design: A table with a setting in each row. Its columns are copied into the result.
        repeats: Runs of each setting.
        same_seeds: Whether repeat k has one seed in every setting.
        steps: Ends a run after so many steps.
        until: Ends a run once this expression is true.
        measures: A column for each label, with the value of its expression.
        every: A row at every so many steps, and not only at the end.
        seed: That from which the runs' seeds follow.
        threads: Runs made at once.
        out: Keeps the table in this file. After an interruption the same call then makes only the missing runs.
        restart: Throws away the runs that `out` has from an earlier sweep.
        turtles: A CSV file for rows of agents, as are `patches` and `links`.
        columns: The variables in those rows.
        slurm: Makes the runs as a Slurm job, with these options for `sbatch`. It needs `out`.
        tasks: How many that job has.
    """
    if any(isinstance(file, Model) for file in files):
        raise TypeError("a sweep takes a program; to go on from a model, `save` it and name that file")
    check_program(files, text)
    if slurm and out is None:
        raise ValueError("a sweep through Slurm needs out=, in a folder that the nodes can see")
    size = checked_world(world)
    outputs = {"out": out, "turtles": turtles, "patches": patches, "links": links}
    options = {
        "repeats": repeats,
        "steps": None if steps is None else whole(steps, "steps"),
        "until": until,
        "every": every,
        "seed": checked_seed(seed),
        "world": size and "{}x{}".format(*size),
        "turns": turns,
        "threads": threads,
        "tasks": tasks,
        "columns": (columns if isinstance(columns, str) else ",".join(columns)) or None,
    } | {name: path and Path(path).absolute() for name, path in outputs.items()}
    flags = {"same-seeds": same_seeds, "restart": restart, "slurm": slurm}

    # The command works in this folder, so what is written there has the same name at every call, as going on needs.
    with tempfile.TemporaryDirectory(prefix="starling-") as name:
        folder = Path(name)
        table = folder / (Path(out).absolute() if out else "runs.csv")
        arguments = [
            *program_arguments(folder, files, text, data or {}),
            *([] if design is None else [f"--design={placed(folder, 'design', design)}"]),
            *(f"--set={name}={spelled(value)}" for name, value in items(settings)),
            *(f"--vary={name}={listed(name, values)}" for name, values in (vary or {}).items()),
            *(measure_argument(label, code) for label, code in (measures or {}).items()),
            *(f"--{name}={value}" for name, value in (options | {"out": table}).items() if value is not None),
            *(f"--{name}" for name, is_set in flags.items() if is_set),
            *([] if isinstance(slurm, bool) else ["--", *slurm]),
        ]
        call(arguments, folder, keeps=out is not None)
        return read_table(table)


def read_table(path: Path) -> pd.DataFrame:
    # Before 3.1, pandas gets the last digit wrong unless it is asked.
    is_old = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    exact: dict[str, Any] = {"float_precision": "round_trip"} if is_old else {}
    table: pd.DataFrame = pd.read_csv(
        path, keep_default_na=False, na_values=[""], dtype={"error": str}, low_memory=False, **exact
    )
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].replace(GUARD, "", regex=True)
    return table.rename(columns=lambda name: GUARD.sub("", name))


def program_arguments(
    folder: Path, files: Iterable[FilePath], text: str | None, data: Mapping[str, Data]
) -> Iterator[str]:
    # What is no file here may be a bundled model.
    yield from (str(Path(file).absolute() if Path(file).is_file() else file) for file in files)
    if text is not None:
        (folder / "text").write_text(text, encoding="utf-8")
        yield "text"
        data = {**dict(declared_files(text)), **data}
    for place, (name, each) in enumerate(data.items(), 1):
        yield f"--data={name}={placed(folder, f'data-{place}', each)}"


def placed(folder: Path, name: str, data: Data) -> FilePath:
    """The path at which the command finds some data."""
    file = _tables.data_file(data)
    if not isinstance(file, bytes):
        return Path(file).absolute()
    (folder / name).write_bytes(file)
    return name


def spelled(value: Any) -> str:
    """NumPy's short floats would print as other numbers than they are."""
    return str(value.item() if hasattr(value, "item") else value)


def listed(name: str, values: Iterable[Any]) -> str:
    """A string is taken as the command takes it, such as `0.2:0.3:0.025`."""
    if isinstance(values, str):
        return values
    words = [spelled(value) for value in values]
    if any("," in word for word in words):
        raise ValueError(f"a value of `{name}` holds a comma; give such values in design=")
    return ",".join(words)


def measure_argument(label: str, code: str) -> str:
    if "=" in label:
        raise ValueError(f"a measure's label cannot hold `=`, as `{label}` does")
    # Within parentheses, no label is mistaken for one side of a comparison.
    return f"--measure={label}=({code}\n)" if ";" in code else f"--measure={label}=({code})"


def call(arguments: list[str], folder: Path, keeps: bool) -> None:
    """Passes the command's news on as it comes, and makes an exception or a warning of its last words."""
    last_words = ""
    with subprocess.Popen(
        [*LAUNCHER, "sweep", *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as command:
        try:
            for line in command.stderr or ():
                if last_words or re.match(r"error: |\d+ of \d+ runs? failed", line):
                    last_words += line
                elif line.strip() and (keeps or not line.startswith(("wrote ", "Finished runs are kept"))):
                    print(line, end="", file=sys.stderr)
        finally:
            # Finished runs are already in the sweep's folder.
            if sys.exception():
                command.kill()
                command.wait()
    if last_words.startswith("error: "):
        report = last_words.removeprefix("error: ").partition("\n\nFor more information")[0].rstrip()
        place = re.search(r"^ *--> (.*):(\d+):(\d+)$", report, re.MULTILINE)
        raise StarlingError(report, report.partition("\n")[0], place and (place[1], int(place[2]), int(place[3])))
    if last_words:
        warnings.warn(StarlingWarning(last_words.partition("\nTo repeat it")[0]), stacklevel=3)
    elif command.returncode:
        raise StarlingError(f"the sweep ended with status {command.returncode}")
