"""Data in, and variables out and back in."""

import pickle
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from starling import Model, StarlingError

FARM = """
world 3 2 walls
globals [notes]
breeds [wolves sheep]
links [fences]  directed-links [hunts]
turtles-own [energy]  wolves-own [hunger]  patches-own [grass]  links-own [strength]
switch rain? false
create-wolves 2  create-sheep 2
ask-turtles [setenergy 10 * who]
ask-turtle 3 [link fences 2]  ask-turtle 0 [link hunts 3  link fences 2]
kill 1
"""
ROWS = 'data rows "absent.csv"'


@pytest.fixture
def farm():
    return Model(text=FARM)


def test_turtles_go_by_who_and_a_breed_lacks_anothers_variable(farm):
    table = farm.turtles("breed", "energy", "hunger", "shown?")
    expected = {"breed": ["wolves", "sheep", "sheep"], "energy": [0.0, 20, 30], "hunger": [0, np.nan, np.nan]}
    index = pd.Index([0, 2, 3], name="who")
    pd.testing.assert_frame_equal(table, pd.DataFrame(expected | {"shown?": True}, index=index))
    assert farm.turtles(table.columns).equals(table)
    farm.run("ct")
    assert (len(farm.turtles()), len(farm.links()), len(farm["energy"])) == (0, 0, 0)


def test_patches_have_the_top_row_first(farm):
    farm.run("ask-patches [setgrass 10 * ycor + xcor]")
    assert farm.patches("grass").tolist() == [[-1, 0, 1], [-11, -10, -9]]
    assert farm.patches("ycor").tolist() == [[0, 0, 0], [-1, -1, -1]]
    # Its memory goes column by column.
    farm["grass"] = np.array([[1.5, 4], [2, np.nan], [3, 6]]).T
    assert farm.evaluate("values-of-patches [grass]") == [1.5, 2, 3, 4, -10, 6]
    farm["pc"] = [["red", "blue", 155], [0, 0, None]]
    assert farm["pc"].tolist() == [[15, 105, 15], [0, 0, 0]]


def test_links_go_by_kind_and_ends(farm):
    farm["strength"] = [1, 2, 3]
    farm["links", "color"] = {2: "red"}
    assert farm.links("strength", "color").to_numpy().tolist() == [
        ["fences", 0, 2, 1, 5],
        ["fences", 2, 3, 2, 5],
        ["hunts", 0, 3, 3, 15],
    ]
    assert farm.evaluate("values-of-fences [list end1 strength]") == [[0, 1], [2, 2]]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (7, [7, 7, 7]),
        (np.float32(0.5), [0.5, 0.5, 0.5]),
        ("tall", ["tall", "tall", "tall"]),
        (np.arange(3), [0, 1, 2]),
        (np.arange(6.0)[::-2], [5, 3, 1]),
        (np.array([True, False, True]), [True, False, True]),
        (np.array([1, np.nan, 3], dtype=np.float32), [1, 20, 3]),
        (np.ma.array([1.0, 2, 3], mask=[0, 1, 0]), [1, 20, 3]),
        (np.eye(3, 2), [[1, 0], [0, 1], [0, 0]]),
        ([[1], None, ""], [[1], 20, ""]),
        (range(3), [0, 1, 2]),
        (pd.Series([1, 2], index=[3, 0]), [2, 20, 1]),
        (pd.Series([True, None], index=[3, 2], dtype="boolean"), [0, 20, True]),
        (pd.Series(["a", "b", "a"], index=[3, 2, 0], dtype="category"), ["a", "b", "a"]),
        (pd.array([1, None, 3]), [1, 20, 3]),
        ({2: Decimal("1.5")}, [0, 1.5, 30]),
    ],
)
def test_values_are_written_back(farm, values, expected):
    farm["energy"] = values
    assert repr(farm.evaluate("values-of-turtles [energy]")) == repr(expected)


def test_what_was_read_can_be_written_back_and_is_a_copy(farm):
    before = farm.turtles()
    for name in before:
        farm[name] = before[name]
    farm["energy"][:] = 99
    assert farm.turtles().equals(before)


def test_turtles_that_are_put_somewhere_are_found_there(farm):
    assert farm.evaluate("count-turtles-at 1 0") == 0
    farm["xcor"] = [1, 50, -1]
    assert farm.evaluate("list-of-turtles-at 1 0") == [0, 2]


def test_globals_and_controls(farm):
    farm["notes"] = ("a", [np.int64(1), np.bool_(True)], np.arange(2))
    farm["Rain?"] = np.bool_(True)
    assert (farm["notes"], farm.settings) == (["a", [1, True], [0, 1]], {"rain?": True})


def endless():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("name", "values", "kind", "words"),
    [
        ("enrgy", 1, StarlingError, "did you mean `energy`"),
        (("links", "energy"), 1, StarlingError, "a link has no variable `energy`"),
        ("who", 1, StarlingError, "cannot be set"),
        ("energy", [1, 2], StarlingError, "needs 3 values"),
        ("energy", pd.Series([1, 2, 3]), ValueError, "name 1, but no agent has that who"),
        ("energy", pd.Series([1, 2], index=[0, 0]), ValueError, "0 twice"),
        ("energy", np.array([1, 2, np.inf]), ValueError, "finite"),
        ("energy", [1, 2, {}], TypeError, "no dict"),
        ("shape", [1, 1, -1], StarlingError, "turtle 3: `shape` must be a shape"),
        ("grass", np.zeros((3, 2)), ValueError, r"\(2, 3\), not \(3, 2\)"),
        ("rain?", 1, StarlingError, "is true or false"),
        ("notes", float("nan"), ValueError, "finite"),
        ("notes", endless(), ValueError, "deep"),
    ],
)
def test_what_does_not_fit_changes_nothing(farm, name, values, kind, words):
    before = pickle.dumps(farm)
    with pytest.raises(kind, match=words):
        farm[name] = values
    assert pickle.dumps(farm) == before


def test_a_frame_is_read_as_it_is_where_a_file_would_be_guessed_at():
    frame = pd.DataFrame(
        {
            "name": ["1,234", None, ' "a"\r\n\\ ', "Total"],
            "n": [0.1 + 0.2, np.nan, 1e-300, 0.3],
            "id": pd.array([2**60 + 1, None, 2, 3], dtype="Int64"),
            "day": pd.to_datetime(["2024-03-01", None, "2024-03-02", "2024-03-03"]),
            "more": [True, None, [1, ["true"]], "e\u0301"],
        }
    )
    expected = [
        ["name", "n", "id", "day", "more"],
        ["1,234", 0.30000000000000004, "1152921504606846977", "2024-03-01", True],
        ["", "", "", "", ""],
        [' "a"\r\n\\ ', 1e-300, 2, "2024-03-02", [1, ["true"]]],
        ["Total", 0.3, 3, "2024-03-03", "é"],
    ]
    model = Model(text=ROWS, data={"rows": frame})
    assert model.evaluate("rows") == pickle.loads(pickle.dumps(model)).evaluate("rows") == expected


def test_days_months_and_bands_are_text():
    columns = {"day": [date(2024, 3, 1)], "month": [pd.Period("2024-03")], "band": pd.cut([7], [0, 18, 65])}
    assert Model(text=ROWS, data={"rows": columns}).evaluate("last rows") == ["2024-03-01", "2024-03", "(0, 18]"]


@pytest.mark.parametrize(
    "data",
    [
        pd.DataFrame({"age": [34, 7]}, index=pd.Index(["ann", "bo"], name="id")),
        pd.DataFrame({"id": ["ann", "bo"], "age": [34, 7]}, index=[5, 6]),
        {"id": ["ann", "bo"], "age": [34, 7]},
        [{"id": "ann", "age": 34}, {"id": "bo", "age": 7}],
        [("id", "age"), ["ann", 34], ["bo", 7]],
        np.array([("ann", 34), ("bo", 7)], dtype=[("id", "U3"), ("age", int)]),
        Path("people.csv"),
    ],
)
def test_the_forms_of_a_table(data):
    Path("people.csv").write_text("id;age\nann;34\nbo;7\n")
    assert Model(text=ROWS, data={"Rows": data}).evaluate("rows") == [["id", "age"], ["ann", 34], ["bo", 7]]


def test_an_array_is_a_grid():
    model = Model(text=f"{ROWS} world 2 2  fill pc rows", data={"rows": np.array([[np.nan, np.nan], [15, 55]])})
    assert model.patches().tolist() == [[0, 0], [15, 55]]


@pytest.mark.parametrize(
    ("text", "data", "words"),
    [
        (ROWS, {"row": [[1]]}, "this program has: rows"),
        (f"{ROWS} [", {"rows": [[1]]}, r"text:1:24"),
        (ROWS, {}, "cannot read absent.csv"),
        ('data rows "../people.csv"', {}, "outside the program's folder"),
        (f"{ROWS} create-from rows []", {"rows": {"xcor": [1, "far"]}}, "rows, row 3: `xcor` must be a number"),
    ],
)
def test_a_mistake_in_data_is_named(text, data, words):
    with pytest.raises(StarlingError, match=words):
        Model(text=text, data=data)


def test_heights_and_vectors_go_out_and_back_in():
    model = Model(text="world 9 9 5 walls  turtles-own [velocity]  create-and-do 2 [setvelocity direction]")
    model["zcor"] = [1, 7]
    model["pitch"] = [90, 0]
    assert model.turtles()[["zcor", "pitch"]].to_numpy().tolist() == [[1, 90], [5, 0]]
    model["velocity"] = [[1, 0, 2], [0, 1, -2]]
    model.run("ask-turtles [move-by velocity]")
    assert model.evaluate("values-of-turtles [location]") == [[1, 0, 3], [0, 1, 3]]
    assert model["velocity"].tolist() == [[1, 0, 2], [0, 1, -2]]
    assert model.copy()["zcor"].tolist() == [3, 3]
