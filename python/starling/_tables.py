"""From data frames and arrays to Starling's rows and columns."""

import datetime
import os
from collections.abc import Iterable, Mapping, Sequence, Sized
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._arguments import naming, unfit
from ._errors import StarlingError
from ._native import exact_file

FilePath: TypeAlias = str | os.PathLike[str]
Data: TypeAlias = FilePath | pd.DataFrame | NDArray[Any] | Mapping[str, Any] | Sequence[Any]

SPELLED = (datetime.date, datetime.time, datetime.timedelta, pd.Period, pd.Interval)
"""These become text, as a workbook's dates do. An interval is what `pd.cut` gives."""


def cells(column: "pd.Series[Any]") -> Any:
    """With `None` or NaN for what is missing."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
        return plain(column.to_numpy())
    # As a column, dates are spelled without the time if all lie at midnight.
    dateless = column.astype(str) if column.dtype.kind == "M" else column
    values = np.where(column.isna(), np.array(None), dateless.to_numpy(dtype=object)).tolist()
    return [str(value) if isinstance(value, SPELLED) else value for value in values]


def frame_rows(frame: pd.DataFrame) -> list[Sequence[Any]]:
    """An index that has a name, such as `id`, comes first. Columns that pandas has only numbered get no header."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    header = [] if isinstance(frame.columns, pd.RangeIndex) and frame.columns.start == 0 else [list(frame.columns)]
    return [*header, *zip(*(cells(column) for _, column in frame.items()), strict=True)]


def rows_of(data: Any) -> Sequence[Sequence[Any]]:
    """Other libraries' frames and arrays are known by their methods, so that none need be installed."""
    if isinstance(data, pd.DataFrame | pd.Series | Mapping):
        return frame_rows(pd.DataFrame(data))
    if hasattr(data, "to_pydict"):
        return frame_rows(pd.DataFrame(data.to_pydict(), dtype=object))
    if hasattr(data, "columns"):
        return frame_rows(pd.DataFrame({name: data[name].to_list() for name in data.columns}, dtype=object))
    if hasattr(data, "__array__") and not (array := np.asanyarray(data)).dtype.names:
        if array.ndim != 2:
            raise ValueError(f"a grid has 2 dimensions, and this array has {array.ndim}")
        return list(array.tolist())
    if isinstance(data, Sequence) and all(isinstance(row, list | tuple | np.ndarray) for row in data):
        return [list(row) for row in data]
    return frame_rows(pd.DataFrame(data))


def data_file(data: Data, argument: str) -> bytes | FilePath:
    """A path as it is, and all else as the bytes of a file."""
    if isinstance(data, str | os.PathLike):
        return data
    if not isinstance(data, Iterable) and not hasattr(data, "__array__") and not hasattr(data, "columns"):
        raise unfit(argument, "a table, a grid or a path", data)
    with naming(argument):
        return exact_file(rows_of(data))


def column(values: Any, index: "pd.Index[Any]", name: str) -> Any:
    """A value for each row, from one for all, a sequence, or a series that names some rows."""
    if isinstance(values, Mapping):
        values = pd.Series(values, dtype=object)
    if isinstance(values, pd.Series):
        if len(strangers := values.index.difference(index)):
            raise ValueError(f"the values for `{name}` name {strangers[0]}, but no agent has that {index.name}")
        if values.index.has_duplicates:
            raise ValueError(f"the values for `{name}` name {values.index[values.index.duplicated()][0]} twice")
        # Gaps would turn whole numbers into floats, which may not hold them.
        return cells((values if len(values) == len(index) else values.astype(object)).reindex(index))
    if isinstance(values, pd.DataFrame):
        raise TypeError(f"`{name}` takes one column, not a data frame")
    if is_single(values) or not isinstance(values, Iterable):
        return [values] * len(index)
    # The length comes first, since a copy of a vast array, or of an endless iterator, would take all memory.
    sized = values if isinstance(values, Sized) else list(islice(values, len(index) + 1))
    if len(sized) != len(index):
        given = "more" if sized is not values and len(sized) > len(index) else len(sized)
        raise StarlingError(f"`{name}` needs {len(index)} values, one for each agent, not {given}")
    if isinstance(values, pd.Index | pd.api.extensions.ExtensionArray):
        return cells(pd.Series(values))
    return plain(np.asanyarray(values)) if hasattr(values, "ndim") else sized


def grid(values: Any, shape: tuple[int, int], name: str) -> Any:
    """A value for each patch, from one for all or from rows of them."""
    if is_single(values) or not isinstance(values, Sized):
        return [values] * (shape[0] * shape[1])
    given = tuple(values.shape) if hasattr(values, "shape") else (len(values),)
    if given[:2] == shape or given == shape[:1]:
        rows = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
        if (given := rows.shape)[:2] == shape:
            return plain(rows.reshape(-1, *rows.shape[2:]))
    raise ValueError(f"`{name}` needs the world's rows and columns, {shape}, not {given}")


def plain(array: NDArray[Any]) -> Any:
    """The engine reads a column of floats as it lies, and all else as Python's own values."""
    return array if type(array) is np.ndarray and array.dtype == float else array.tolist()


def is_single(values: Any) -> bool:
    return values is None or np.isscalar(values) or getattr(values, "ndim", None) == 0
