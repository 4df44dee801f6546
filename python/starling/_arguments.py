"""Checks of what a caller passes, whose messages name the argument."""

import contextlib
import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

import numpy as np

from ._native import literal

NUMBERS = (int, float, np.integer, np.floating)

Wanted = TypeVar("Wanted")


@contextlib.contextmanager
def naming(argument: str) -> Iterator[None]:
    """Puts the argument's name before the cause of any refusal of its value."""
    try:
        yield
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"`{argument}`: {error}") from None


def unfit(name: str, wanted: str, given: object) -> TypeError:
    return TypeError(f"`{name}` is {wanted}, not {type(given).__name__}")


def string(text: Any, name: str) -> str:
    if isinstance(text, str):
        return text
    raise unfit(name, "a string", text)


def strings(texts: Any, name: str) -> list[str]:
    """One string counts as a list of one."""
    if not isinstance(texts, Iterable):
        raise unfit(name, "a list of strings", texts)
    return [texts] if isinstance(texts, str) else [string(text, f"{name}[{n}]") for n, text in enumerate(texts)]


def checked_path(file: Any, name: str) -> str:
    if isinstance(file, str | os.PathLike):
        return os.fsdecode(file)
    raise unfit(name, "a path", file)


def items(mapping: Mapping[str, Wanted] | None, name: str) -> list[tuple[str, Wanted]]:
    """It may be a row of a data frame, which is no `Mapping`, and neither true nor false."""
    if mapping is None:
        return []
    if not hasattr(mapping, "items"):
        raise unfit(name, "a dictionary by name", mapping)
    return [(string(key, f"a name in {name}"), value) for key, value in mapping.items()]


def spelled(value: Any, name: str) -> str:
    """A setting's value as the command takes it."""
    with naming(name):
        return literal(value)


def checked_settings(settings: Mapping[str, Any] | None) -> list[tuple[str, Any]]:
    pairs = items(settings, "settings")
    for name, value in pairs:
        spelled(value, f"settings[{name!r}]")
    return pairs


def checked_measures(measures: Mapping[str, str] | None) -> list[tuple[str, str]]:
    return [(label, string(code, f"measures[{label!r}]")) for label, code in items(measures, "measures")]


def check_program(files: tuple[Any, ...], text: str | None) -> None:
    if not files and text is None:
        raise TypeError('name a program, such as "boid" or "my.logo", or give its text=')
    if any("\n" in checked_path(file, f"files[{place}]") for place, file in enumerate(files)):
        raise ValueError("this looks like a program and not like its name; give it as text=")
    if text is not None:
        string(text, "text")


def whole(number: float, name: str, least: int = 0, bits: int = 64) -> int:
    """It may be a float, as `1e4` is, and as all numbers are in a row of a data frame that has one."""
    if isinstance(number, NUMBERS) and least <= number < 1 << bits and number % 1 == 0:
        return int(number)
    raise ValueError(f"`{name}` is a whole number from {least} to 2**{bits} - 1, not {number!r}")


def whole_or_none(number: float | None, name: str, least: int = 0, bits: int = 64) -> int | None:
    return None if number is None else whole(number, name, least, bits)


def checked_world(world: tuple[int, int] | None) -> tuple[int, int] | None:
    if world is None:
        return None
    if np.shape(world) != (2,):
        raise ValueError(f"`world` is a width and a height, such as (51, 51), not {world!r}")
    width, height = (whole(side, "world", least=1, bits=32) for side in world)
    return width, height
