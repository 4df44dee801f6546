"""`starling sweep` as a function. It runs the command itself, so both give one table and go on with each other's work."""

import json
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _tables
from ._arguments import (
    check_program,
    checked_measures,
    checked_path,
    checked_world,
    items,
    spelled,
    string,
    strings,
    unfit,
    whole,
    whole_or_none,
)
from ._errors import StarlingError, StarlingWarning
from ._model import Model, Turns
from ._native import declared_files, sweep_columns
from ._relay import ARGUMENTS
from ._tables import Data, FilePath

Report = TypeVar("Report", StarlingError, StarlingWarning)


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
        "repeats": whole(repeats, "repeats", least=1),
        "steps": whole_or_none(steps, "steps"),
        "until": None if until is None else string(until, "until"),
        "every": whole_or_none(every, "every", least=1),
        "seed": whole_or_none(seed, "seed"),
        "world": size and "{}x{}".format(*size),
        "turns": None if turns is None else string(turns, "turns"),
        "threads": whole_or_none(threads, "threads", least=1),
        "tasks": tasks,
        "columns": ",".join(strings(columns, "columns")) or None,
    } | {name: Path(checked_path(path, name)).absolute() for name, path in outputs.items() if path is not None}
    flags = {"same-seeds": same_seeds, "restart": restart, "slurm": slurm}

    # The command works in this folder, so what is written there has the same name at every call, as going on needs.
    with tempfile.TemporaryDirectory(prefix="starling-") as name:
        folder = Path(name)
        table = folder / (Path(out).absolute() if out else "runs.csv")
        arguments = [
            *program_arguments(folder, files, text, dict(items(data, "data"))),
            *([] if design is None else [f"--design={placed(folder / 'design', design, 'design')}"]),
            *(f"--set={name}={spelled(value, f'settings[{name!r}]')}" for name, value in items(settings, "settings")),
            *(f"--vary={name}={listed(values, f'vary[{name!r}]')}" for name, values in items(vary, "vary")),
            *(measure_argument(label, code) for label, code in checked_measures(measures)),
            *(f"--{name}={value}" for name, value in (options | {"out": table}).items() if value is not None),
            *(f"--{name}" for name, is_set in flags.items() if is_set),
            *([] if isinstance(slurm, bool) else ["--", *strings(slurm, "slurm")]),
        ]
        call(arguments, folder, keeps=out is not None)
        return read_table(table)


def read_table(path: Path) -> pd.DataFrame:
    """pandas would guess each column's type, and turn the name "004" into 4."""
    table = pd.DataFrame({heading: typed(cells) for heading, cells in sweep_columns(path.read_bytes())})
    table["error"] = pd.Series(table["error"], dtype=str).where(table["error"].notna())
    return table


def typed(cells: NDArray[Any]) -> Any:
    """Whole numbers are integers, and an empty cell is NaN."""
    if cells.dtype == object:
        return pd.Series([np.nan if cell == "" else cell for cell in cells], dtype=object).infer_objects()
    is_whole = cells.dtype == float and np.all((cells == np.trunc(cells)) & (np.abs(cells) < 2**63))
    return cells.astype(np.int64) if is_whole else cells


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
        yield f"--data={name}={placed(folder / f'data-{place}', each, f'data[{name!r}]')}"


def placed(copy: Path, data: Data, argument: str) -> FilePath:
    """The path at which the command finds some data. What is in no file yet is written to `copy`."""
    file = _tables.data_file(data, argument)
    if not isinstance(file, bytes):
        return Path(file).absolute()
    copy.write_bytes(file)
    return copy.name


def listed(values: Iterable[Any], argument: str) -> str:
    """A string is taken as the command takes it, such as `0.2:0.3:0.025`."""
    if not isinstance(values, Iterable):
        raise unfit(argument, "a list of values", values)
    return values if isinstance(values, str) else ",".join(spelled(value, argument) for value in values)


def measure_argument(label: str, code: str) -> str:
    if "=" in label:
        raise ValueError(f"a measure's label cannot hold `=`, as `{label}` does")
    # Within parentheses, no label is mistaken for one side of a comparison.
    return f"--measure={label}=({code}\n)" if ";" in code else f"--measure={label}=({code})"


def report(kind: type[Report], text: str) -> Report:
    """From what the command has shown, after the word `error` or `warning`."""
    text = text.partition(": ")[2].partition("\n\nFor more information")[0].rstrip()
    place = re.search(r"^ *--> (.*):(\d+):(\d+)$", text, re.MULTILINE)
    return kind(text, text.partition("\n")[0], place and (place[1], int(place[2]), int(place[3])))


def call(arguments: list[str], folder: Path, keeps: bool) -> None:
    """Passes the command's news and warnings on as they come, and makes an exception or a warning of its last words."""
    (folder / ARGUMENTS).write_text(json.dumps(["sweep", *arguments]))
    last_words = warning = ""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "starling._relay"],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as command:
        try:
            for line in command.stderr or ():
                if warning and not line.strip():
                    warnings.warn(report(StarlingWarning, warning), stacklevel=3)
                    warning = ""
                elif last_words or re.match(r"error: |\d+ of \d+ runs? failed", line):
                    last_words += line
                elif warning or line.startswith("warning: "):
                    warning += line
                elif line.strip() and (keeps or not line.startswith(("wrote ", "Finished runs are kept"))):
                    print(line, end="", file=sys.stderr)
        except BaseException:
            # Finished runs are already in the sweep's folder.
            command.kill()
            command.wait()
            raise
    if last_words.startswith("error: "):
        raise report(StarlingError, last_words)
    if last_words:
        warnings.warn(StarlingWarning(last_words.partition("\nTo repeat it")[0]), stacklevel=3)
    elif command.returncode:
        raise StarlingError(f"the sweep ended with status {command.returncode}")
