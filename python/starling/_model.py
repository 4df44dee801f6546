"""A program with its living world."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _tables
from ._errors import StarlingError, StarlingWarning
from ._native import Engine
from ._signals import interruptibly
from ._tables import Data, FilePath

Agents: TypeAlias = Literal["turtles", "patches", "links"]
Turns: TypeAlias = Literal["by-who", "shuffled", "one-by-one"]

FOR_EVER = 2**64 - 1
NUMBERS = (int, float, np.integer, np.floating)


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
        given = [(name, _tables.data_file(each)) for name, each in (data or {}).items()]
        program = (files, text, given)
        self._engine = Engine.load(program, checked_seed(seed), items(settings), checked_world(world), turns)
        for warning in self._engine.warnings():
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
        expressions = dict(measures or {})

        def row() -> dict[str, Any]:
            return self._readings(failures) | {label: self.evaluate(code) for label, code in expressions.items()}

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
        return interruptibly(self._engine, self._engine.run, code)

    def evaluate(self, expression: str) -> Any:
        """The value of an expression that changes nothing. It does not disturb the run, even by drawing at random."""
        return interruptibly(self._engine, self._engine.evaluate, expression)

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
        return self._engine.column("patches", variable).reshape(self._shape())

    def _table(self, agents: Agents, variables: tuple[str | Iterable[str], ...]) -> list[tuple[str, NDArray[Any]]]:
        names = [name for each in variables for name in ([each] if isinstance(each, str) else each)]
        return self._engine.table(agents, names if variables else self._engine.variables(agents))

    def _shape(self) -> tuple[int, int]:
        width, height = self._engine.size()
        return height, width

    def _find(self, key: str | tuple[Agents, str]) -> tuple[str | None, str]:
        return key if isinstance(key, tuple) else (self._engine.owner_of(key), key)

    def __getitem__(self, key: str | tuple[Agents, str]) -> Any:
        """The value of a global or a control, or an array with a variable of all turtles, patches or links.

        `model["links", "color"]` is for a name that the turtles have too.
        """
        agents, name = self._find(key)
        if agents is None:
            return self._engine.evaluate(name)
        return self.patches(name) if agents == "patches" else self._engine.column(agents, name)

    def __setitem__(self, key: str | tuple[Agents, str], values: Any) -> None:
        """Sets a global or a control, or a variable of agents: to one value for all, or to one for each.

        A series or a dictionary sets those that it names, as `turtles()` and `links()` index them. `None` and NaN
        leave an agent as it is.
        """
        agents, name = self._find(key)
        if agents is None:
            self._engine.set_global(name, values)
        elif agents == "patches":
            self._engine.assign(agents, name, _tables.grid(values, self._shape(), name))
        else:
            keys = self._engine.table(agents, [])[0][1]
            index = who_index(keys) if agents == "turtles" else pd.RangeIndex(len(keys), name="row")
            self._engine.assign(agents, name, _tables.column(values, index, name))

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
        twin.__dict__ = self.__dict__ | {"_engine": self._engine.copy(checked_seed(seed))}
        return twin

    def save(self, path: FilePath) -> None:
        """Writes a saved run, from which `Model`, `sweep` and the command go on."""
        interruptibly(self._engine, self._engine.save, path)

    def png(self, size: int | None = None) -> bytes:
        """The world as a picture, whose longer side has `size` pixels."""
        return interruptibly(self._engine, self._engine.png, size)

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


def items(settings: Mapping[str, Any] | None) -> list[tuple[str, Any]]:
    """They may be a row of a data frame, which is neither true nor false."""
    return [] if settings is None else list(settings.items())


def check_program(files: tuple[FilePath, ...], text: str | None) -> None:
    if not files and text is None:
        raise TypeError('name a program, such as "boid" or "my.logo", or give its text=')
    if any(isinstance(file, str) and "\n" in file for file in files):
        raise ValueError("this looks like a program and not like its name; give it as text=")


def whole(number: float, name: str, least: int = 0, bits: int = 64) -> int:
    """It may be a float, as `1e4` is, and as all numbers are in a row of a data frame that has one."""
    if isinstance(number, NUMBERS) and least <= number < 1 << bits and number % 1 == 0:
        return int(number)
    raise ValueError(f"`{name}` is a whole number from {least} to 2**{bits} - 1, not {number!r}")


def checked_seed(seed: int | None) -> int | None:
    return None if seed is None else whole(seed, "seed")


def checked_world(world: tuple[int, int] | None) -> tuple[int, int] | None:
    if world is None:
        return None
    if np.shape(world) != (2,):
        raise ValueError(f"`world` is a width and a height, such as (51, 51), not {world!r}")
    width, height = (whole(side, "world", least=1, bits=32) for side in world)
    return width, height


def who_index(whos: NDArray[np.float64]) -> "pd.Index[int]":
    """They ascend, so the ends tell whether any are missing."""
    if len(whos) and whos[-1] - whos[0] == len(whos) - 1:
        return pd.RangeIndex(int(whos[0]), int(whos[-1]) + 1, name="who")
    return pd.Index(whos.astype(np.int64), dtype=np.int64, name="who", copy=False)


def warn_of(failures: dict[str, StarlingError]) -> None:
    for label, error in failures.items():
        warnings.warn(StarlingWarning(f'the monitor "{label}" has no value: {error}'), stacklevel=3)
