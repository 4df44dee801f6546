"""A program with its living world."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _tables
from ._arguments import (
    check_program,
    checked_measures,
    checked_path,
    checked_settings,
    checked_world,
    items,
    naming,
    string,
    strings,
    unfit,
    whole,
    whole_or_none,
)
from ._errors import StarlingError, StarlingWarning
from ._native import Engine
from ._signals import interruptibly
from ._tables import Data, FilePath

Agents: TypeAlias = Literal["turtles", "patches", "links"]
Turns: TypeAlias = Literal["one-by-one", "together", "shuffled", "by-who"]

FOR_EVER = 2**64 - 1


class Model:
    """A program, loaded and set up.

    Args:
        files: Paths of programs or names of bundled models; or first a saved run, which goes on with no setup.
        text: A program as a string. Like a later file, it replaces the definitions of earlier ones.
        seed: The same seed gives the same run. Without one it is drawn, and a saved run keeps its own.
        settings: Values for sliders, switches and choosers.
        data: For each `data` declaration that it names: a data frame, a 2-D array or the path of a file.
        world: The width and height in patches, in place of the declared ones.
        turns: The order in which agents act, in place of the declared one.
    """

    def __init__(
        self,
        *files: FilePath,
        text: str | None = None,
        seed: int | None = None,
        settings: Mapping[str, Any] | None = None,
        data: Mapping[str, Data] | None = None,
        world: tuple[int, int] | None = None,
        turns: Turns | None = None,
    ) -> None:
        check_program(files, text)
        given = [(name, _tables.data_file(each, f"data[{name!r}]")) for name, each in items(data, "data")]
        order = None if turns is None else string(turns, "turns")
        self._engine, doubts = Engine.load(
            (files, text, given), whole_or_none(seed, "seed"), checked_settings(settings), checked_world(world), order
        )
        for warning in doubts:
            warnings.warn(warning, stacklevel=2)
        interruptibly(self._engine, self._engine.start)

    def step(self, steps: int | None = 1) -> int:
        """Makes so many steps, or with `None` any number, unless the model stops itself. Tells how many it made."""
        return interruptibly(self._engine, self._engine.step, FOR_EVER if steps is None else whole(steps, "steps"))

    def record(self, steps: int | None, *, every: int = 1, measures: Mapping[str, str] | None = None) -> pd.DataFrame:
        """Makes steps, and gives the monitors by step: now, at every so many steps from now, and at the end.

        `measures` adds a column for each label, with the value of its expression. A monitor that fails leaves its
        cell empty, with a warning.
        """
        every = whole(every, "every", least=1)
        failures: dict[str, StarlingError] = {}
        expressions = checked_measures(measures)

        def row() -> dict[str, Any]:
            with self._engine.moment:
                return self._readings(failures) | {label: self.evaluate(code) for label, code in expressions}

        # Other threads may still read and steer the model between two rows.
        with self._engine.stepping:
            step = self.ticks
            last = step + (FOR_EVER if steps is None else whole(steps, "steps"))
            rows = {step: row()}
            while due := min(every, last - step):
                made = self.step(due)
                step += made
                # The pass in which a model stops is no step, but may still change the world.
                rows[step] = row()
                if made < due:
                    break
        warn_of(failures)
        return pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name="step"))

    def run(self, code: str) -> Any:
        """Runs commands and takes in definitions, as the prompt does. Gives the value if the code is an expression."""
        value, doubts = interruptibly(self._engine, self._engine.run, string(code, "code"))
        for warning in doubts:
            warnings.warn(warning, stacklevel=2)
        return value

    def evaluate(self, expression: str) -> Any:
        """The value of an expression that changes nothing. It does not disturb the run, even by drawing at random."""
        return interruptibly(self._engine, self._engine.evaluate, string(expression, "expression"))

    def monitors(self) -> dict[str, Any]:
        """The value of each monitor, by label. One that fails is `None`, with a warning."""
        failures: dict[str, StarlingError] = {}
        readings = self._readings(failures)
        warn_of(failures)
        return readings

    def _readings(self, failures: dict[str, StarlingError]) -> dict[str, Any]:
        readings = dict(interruptibly(self._engine, self._engine.monitors))
        for label, value in readings.items():
            if isinstance(value, StarlingError):
                failures.setdefault(label, value)
                readings[label] = None
        return readings

    def turtles(self, *variables: str | Iterable[str]) -> pd.DataFrame:
        """A row for each turtle, indexed by `who`, with these variables or else all."""
        (_, whos), *columns = self._table("turtles", variables)
        return pd.DataFrame(dict(columns), index=who_index(whos), copy=False)

    def links(self, *variables: str | Iterable[str]) -> pd.DataFrame:
        """A row for each link, with its `kind`, `end1` and `end2`, and these variables or else all."""
        table = self._table("links", variables)
        keys, columns = dict(table[:3]), table[3:]
        own = {f"{name} (2)" if name in keys else name: values for name, values in columns}
        return pd.DataFrame(keys | own, copy=False).astype({"kind": str, "end1": np.int64, "end2": np.int64})

    def patches(self, variable: str = "pc") -> NDArray[Any]:
        """A variable of all patches as a 2-D array, with the top row first."""
        with self._engine.moment:
            return self._engine.column("patches", string(variable, "variable")).reshape(self._shape())

    def _table(self, agents: Agents, variables: tuple[str | Iterable[str], ...]) -> list[tuple[str, NDArray[Any]]]:
        names = [name for each in variables for name in strings(each, "variables")]
        with self._engine.moment:
            return self._engine.table(agents, names if variables else self._engine.variables(agents))

    def _shape(self) -> tuple[int, int]:
        width, height = self._engine.size()
        return height, width

    def _find(self, key: str | tuple[Agents, str]) -> tuple[str | None, str]:
        if isinstance(key, str):
            return self._engine.owner_of(key), key
        if isinstance(key, tuple) and len(key) == 2 and all(isinstance(part, str) for part in key):
            return key
        raise unfit("key", 'a name, or a pair such as ("links", "color")', key)

    def __getitem__(self, key: str | tuple[Agents, str]) -> Any:
        """The value of a global or a control, or an array with a variable of all turtles, patches or links.

        `model["links", "color"]` is for a name that the turtles have too.
        """
        with self._engine.moment:
            agents, name = self._find(key)
            if agents is None:
                return self._engine.evaluate(name)
            return self.patches(name) if agents == "patches" else self._engine.column(agents, name)

    def __setitem__(self, key: str | tuple[Agents, str], values: Any) -> None:
        """Sets a global or a control, or a variable of agents: to one value for all, or to one for each.

        A series or a dictionary sets those that it names, as `turtles()` and `links()` index them. `None` and NaN
        leave an agent as it is.
        """
        with self._engine.moment:
            agents, name = self._find(key)
            if agents is None:
                with naming(name):
                    self._engine.set_global(name, values)
                return
            if agents == "patches":
                cells = _tables.grid(values, self._shape(), name)
            else:
                keys = self._engine.table(agents, [])[0][1]
                index = who_index(keys) if agents == "turtles" else pd.RangeIndex(len(keys), name="row")
                cells = _tables.column(values, index, name)
            with naming(name):
                self._engine.assign(agents, name, cells)

    # Python would otherwise try model[0], model[1] and so on.
    __iter__ = None

    @property
    def ticks(self) -> int:
        """The steps made since `ca`."""
        return self._engine.ticks()

    @property
    def seed(self) -> int:
        """The seed that was given or drawn."""
        return self._engine.seed()

    @property
    def settings(self) -> dict[str, Any]:
        """A new dictionary of the sliders, switches and choosers, with their present values."""
        return dict(self._engine.settings())

    @property
    def running(self) -> bool:
        """False once the model has stopped itself. Set it to `True` to let it go on."""
        return self._engine.is_running()

    @running.setter
    def running(self, is_running: bool) -> None:
        self._engine.set_running(bool(is_running))

    def copy(self, *, seed: int | None = None) -> Self:
        """A model that goes on from this moment by itself: to the same bits, or with a `seed` by other chance."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__ | {"_engine": self._engine.copy(whole_or_none(seed, "seed"))}
        return twin

    def save(self, path: FilePath) -> None:
        """Writes a saved run, from which `Model`, `sweep` and the command go on."""
        interruptibly(self._engine, self._engine.save, checked_path(path, "path"))

    def png(self, size: int | None = None) -> bytes:
        """The world as a picture, whose longer side has `size` pixels."""
        return interruptibly(self._engine, self._engine.png, whole_or_none(size, "size", bits=32))

    def _repr_png_(self) -> bytes:
        return self.png()

    def __repr__(self) -> str:
        return f"<starling.Model at step {self.ticks}, seed {self.seed}>"

    def __copy__(self) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_engine": interruptibly(self._engine, self._engine.saved)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = state | {"_engine": Engine.restore(state["_engine"])}


def who_index(whos: NDArray[np.float64]) -> "pd.Index[int]":
    """They ascend, so the ends tell whether any are missing."""
    if len(whos) and whos[-1] - whos[0] == len(whos) - 1:
        return pd.RangeIndex(int(whos[0]), int(whos[-1]) + 1, name="who")
    return pd.Index(whos.astype(np.int64), dtype=np.int64, name="who", copy=False)


def warn_of(failures: dict[str, StarlingError]) -> None:
    for label, error in failures.items():
        warnings.warn(StarlingWarning(f'the monitor "{label}" has no value: {error}'), stacklevel=3)
