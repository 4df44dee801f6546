"""Values arrive and come back as they were, and a wrong argument is named."""

import itertools
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from starling import Model, StarlingError, StarlingWarning, sweep

ROWS = 'data rows "absent.csv"'
RATE = "slider rate 1 [0 5 1] to go end"


def test_a_field_of_a_record_array():
    records = pd.DataFrame({"ok": [True] * 4, "angle": [10.0, 20, 30, 40]}).to_records(index=False)
    model = Model(text="world 2 2 crt 4")
    model["heading"] = records["angle"]
    model["pc"] = records["angle"].reshape(2, 2)
    assert (model["heading"].tolist(), model["pc"].tolist()) == ([10, 20, 30, 40], [[10, 20], [30, 40]])


class Labelled:
    """As an xarray grid is, this is an array but no `ndarray`."""

    def __array__(self, dtype=None, copy=None):
        return np.array([[1.0, 2], [3, np.nan]])


class Frame:
    """As a polars frame does, this has columns by name, and is also an array without them."""

    columns = ("id", "age")

    def __getitem__(self, name):
        return pd.Series({"id": ["ann", None], "age": [34, 7]}[name])

    def __array__(self, dtype=None, copy=None):
        return np.array([["ann", 34], [None, 7]])


@pytest.mark.parametrize(
    ("data", "rows"),
    [
        (Labelled(), [[1, 2], [3, ""]]),
        (pd.DataFrame([[5, 6], [7, 8]]), [[5, 6], [7, 8]]),
        (Frame(), [["id", "age"], ["ann", 34], ["", 7]]),
    ],
)
def test_other_grids_gain_no_row_and_other_frames_keep_their_names(data, rows):
    assert Model(text=ROWS, data={"rows": data}).evaluate("rows") == rows


@pytest.mark.parametrize(
    "make", [lambda: np.broadcast_to(np.int8(1), 10**12), lambda: range(10**12), itertools.count], ids=range(3)
)
def test_a_wrong_length_is_refused_before_any_copy(make):
    model = Model(text="crt 3")
    with pytest.raises(StarlingError, match="needs 3 values"):
        model["heading"] = make()
    with pytest.raises(ValueError, match="rows and columns"):
        model["pc"] = range(10**12)


@pytest.mark.filterwarnings("ignore:The column")
def test_a_sweep_gives_back_text_and_lists():
    design = pd.DataFrame({"site": ["004", "2e2", "true"], "also": [[1, "a b"], "[1 2]", "'=x"], "rate": [1, 2, 3]})
    runs = sweep(text=RATE, design=design, steps=1, measures={"pair": 'list rate "7"', "code": 'word "00" rate'})
    assert runs[design.columns].equals(design)
    assert runs["pair"].tolist() == [[1, "7"], [2, "7"], [3, "7"]]
    assert runs["code"].tolist() == ["001", "002", "003"]


def test_a_sweep_takes_each_choice_as_it_is():
    choices = ["2.10", "2.1", "a, b"]
    text = 'chooser release "2.1" ["2.10" "2.1" "a, b"] monitor "ran" [release] to go end'
    runs = sweep(text=text, vary={"release": choices}, steps=0)
    assert runs["release"].tolist() == runs["ran"].tolist() == choices
    assert sweep(text=text, settings={"release": "2.1"}, steps=0)["ran"].tolist() == ["2.1"]


def test_a_sweep_takes_more_values_than_a_command_line_holds():
    rates = np.random.default_rng(1).random(8000)
    assert sweep(text=f"world 1 1 {RATE}", vary={"rate": rates}, steps=0)["rate"].tolist() == rates.tolist()


def test_warnings_obey_pythons_filters(capfd):
    Path("towns.csv").write_bytes("ville\nBesançon\nOrléans\nNîmes\n".encode("cp1252"))
    doubtful = 'data towns "towns.csv" turtles-own [x] to go end'
    for call in [lambda: Model(text=doubtful), lambda: sweep(text=doubtful, steps=1, seed=1)]:
        with pytest.warns(StarlingWarning) as caught:
            call()
        assert "towns.csv is not UTF-8" in str(caught[0].message)
        assert any(each.message.line == 1 for each in caught)
        assert {each.filename for each in caught} == {__file__}
        with warnings.catch_warnings(action="ignore", category=StarlingWarning):
            call()
    assert capfd.readouterr().err == ""


def test_a_terminal_is_shown_escape_codes(monkeypatch, capsys):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    Model(text='print "\x1b[2J"')
    assert capsys.readouterr().out == "␛[2J\n"


@pytest.mark.parametrize(
    ("mistake", "name"),
    [
        (lambda: Model(text=RATE).record(2, measures=["count-turtles"]), "`measures`"),
        (lambda: Model(text=RATE).record(2, measures={"n": len}), "measures\\['n'\\]"),
        (lambda: Model(text=RATE).turtles(3), "`variables`"),
        (lambda: Model(text=RATE).png("large"), "`size`"),
        (lambda: Model(text=RATE).save(None), "`path`"),
        (lambda: Model(text=RATE)[0], "`key`"),
        (lambda: Model(["boid"]), "files"),
        (lambda: Model(text=b"to go end"), "`text`"),
        (lambda: Model(text=RATE, settings=[("rate", 1)]), "`settings`"),
        (lambda: Model(text=RATE, settings={"rate": None}), "settings\\['rate'\\]"),
        (lambda: Model(text=ROWS, data={"rows": 3}), "data\\['rows'\\]"),
        (lambda: Model(text=ROWS, data={"rows": {"a": [{}]}}), "data\\['rows'\\]"),
        (lambda: sweep(text=RATE, vary={"rate": 1}, steps=1), "vary\\['rate'\\]"),
        (lambda: sweep(text=RATE, vary=["rate"], steps=1), "`vary`"),
        (lambda: sweep(text=RATE, repeats=0.5, steps=1), "`repeats`"),
        (lambda: sweep(text=RATE, until=len), "`until`"),
        (lambda: sweep(text=RATE, steps=1, out=3), "`out`"),
    ],
)
def test_a_wrong_argument_is_named(mistake, name):
    with pytest.raises((TypeError, ValueError), match=name):
        mistake()
