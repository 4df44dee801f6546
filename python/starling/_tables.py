"""From data frames and arrays to Starling's rows and columns."""

import datetime
import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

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
    """An index that has a name, such as `id`, comes first."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    columns = [cells(column) for _, column in frame.items()]
    return [list(frame.columns), *zip(*columns, strict=True)]


def data_file(data: Data) -> bytes | FilePath:
    """A path as it is, and all else as the bytes of a file."""
    if isinstance(data, str | os.PathLike):
        return data
    if isinstance(data, np.ndarray) and not data.dtype.names:
        if data.ndim != 2:
            raise ValueError(f"a grid has 2 dimensions, and this array has {data.ndim}")
        return exact_file(data.tolist())
    if isinstance(data, Sequence) and all(isinstance(row, list | tuple) for row in data):
        return exact_file(data)
    return exact_file(frame_rows(pd.DataFrame(data)))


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
    if isinstance(values, pd.Index | pd.api.extensions.ExtensionArray):
        return cells(pd.Series(values))
    if is_single(values):
        return [values] * len(index)
    return plain(values) if isinstance(values, np.ndarray) else values


def grid(values: Any, shape: tuple[int, int], name: str) -> Any:
    """A value for each patch, from one for all or from rows of them."""
    if is_single(values):
        return [values] * (shape[0] * shape[1])
    rows = values if isinstance(values, np.ndarray) else np.array(values, dtype=object)
    if rows.shape[:2] != shape:
        raise ValueError(f"`{name}` needs the world's rows and columns, {shape}, not {rows.shape}")
    return plain(rows.reshape(-1, *rows.shape[2:]))


def plain(array: NDArray[Any]) -> Any:
    """The engine reads a column of floats as it lies, and all else as Python's own values."""
    return array if type(array) is np.ndarray and array.dtype == float else array.tolist()


def is_single(values: Any) -> bool:
    return values is None or np.isscalar(values) or getattr(values, "ndim", None) == 0
