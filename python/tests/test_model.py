"""Loading, stepping, asking, copying and saving."""

import copy
import pickle
from pathlib import Path

import pandas as pd
import pytest
from starling import Model, StarlingError, StarlingWarning

COUNTER = """
globals [count]
slider limit 3 [0 10 1]
monitor "count" [count]
to setup ca end
to go setcount count + 1  if count > limit [stop] end
"""


def test_a_run_has_the_bits_of_the_binary(binary):
    options = ["--seed=7", "--set=numbirds=30", "--world=21x31", "--turns=shuffled"]
    binary("run", "boid", *options, "--steps=20", "--turtles=turtles.csv", "--csv=steps.csv", "--png=a.png")
    model = Model("boid", seed=7, settings={"numbirds": 30}, world=(21, 31), turns="shuffled")
    pd.testing.assert_frame_equal(model.record(20), pd.read_csv("steps.csv", index_col="step"), check_exact=True)
    expected = pd.read_csv("turtles.csv", index_col="who", keep_default_na=False).drop(columns="step")
    pd.testing.assert_frame_equal(model.turtles(), expected, check_exact=True, check_dtype=False)
    assert model._repr_png_() == Path("a.png").read_bytes()


def test_a_drawn_seed_gives_its_run_again():
    first, second = (Model(text="globals [draw]  setdraw random 1e9") for _ in range(2))
    assert first.seed != second.seed
    assert Model(text="globals [draw]  setdraw random 1e9", seed=first.seed)["draw"] == first["draw"]


def test_whole_numbers_may_be_floats():
    row = pd.DataFrame({"seed": [7], "share": [0.5]}).iloc[0]
    model = Model(text=COUNTER, seed=row["seed"], world=[3.0, 2])
    assert (model.seed, model.step(2e0), model.patches().shape) == (7, 2, (2, 3))


def test_text_replaces_the_definitions_of_a_file():
    Path("counter.logo").write_text(COUNTER)
    model = Model(Path("counter.logo"), text="to go setcount count + 10 end")
    model.step(2)
    assert model["count"] == 20


def test_a_model_that_has_stopped_stays_so_until_it_is_told():
    model = Model(text=COUNTER)
    assert (model.step(None), model.running, model["count"]) == (3, False, 4)
    assert (model.step(), model["count"]) == (0, 4)
    model["limit"] = 6
    model.running = True
    assert (model.step(10), model.ticks) == (2, 5)
    model.run("setup")
    assert (model.running, model.step(10)) == (True, 6)


def test_setup_again_starts_the_turtles_own_loops_again():
    model = Model("boid", seed=1)
    model.step(2)
    model["numbirds"] = 5
    model.run("setup")
    before = model["xcor"]
    assert (model.step(3), model.ticks, len(before)) == (3, 3, 5)
    assert (model["xcor"] != before).any()


def test_a_record_has_the_first_step_the_last_and_those_due():
    model = Model(text=COUNTER, settings={"limit": 7})
    model.step()
    table = model.record(5, every=2, measures={"twice": "2 * count"})
    assert table.to_dict() == {"count": {1: 1, 3: 3, 5: 5, 6: 6}, "twice": {1: 2, 3: 6, 5: 10, 6: 12}}
    # The pass that stops has counted once more.
    assert model.record(None)["count"].to_dict() == {6: 6, 7: 8}


def test_a_monitor_that_fails_leaves_a_gap_and_one_warning():
    model = Model(text='monitor "a" [1 / (ticks mod 2)]  monitor "b" [ticks]  to go end')
    with pytest.warns(StarlingWarning, match='"a" has no value: this divides by zero') as caught:
        table = model.record(3)
    assert len(caught) == 1
    assert table.fillna(-1).to_dict("list") == {"a": [-1, 1, -1, 1], "b": [0, 1, 2, 3]}


def test_values_come_out_as_pythons_own():
    model = Model(text="")
    value = model.evaluate('(list 2 0.5 true "鳥" [1 [a]] 1e300)')
    assert value == [2, 0.5, True, "鳥", [1, ["a"]], 1e300]
    assert [type(each) for each in value] == [int, float, bool, str, list, float]
    assert (model.run("crt 3"), model.run("count-turtles")) == (None, 3)


def test_what_is_printed_goes_to_pythons_output(capsys):
    Model(text="to setup print 1 type 2 end").run("print [3]")
    assert capsys.readouterr().out == "1\n2[3]\n"


@pytest.mark.parametrize(
    "twin", [Model.copy, copy.copy, copy.deepcopy, lambda model: pickle.loads(pickle.dumps(model))]
)
def test_a_twin_goes_on_by_itself_to_the_same_bits(twin):
    model = Model("boid", seed=3, settings={"numbirds": 20})
    model.note = "mine"
    model["numbirds"] = 9
    model.step(5)
    other = twin(model)
    other.step(10)
    assert (model.ticks, other.ticks, other.seed, other.note, other["numbirds"]) == (5, 15, 3, "mine", 9)
    model.step(10)
    assert model.turtles().equals(other.turtles())


def test_a_saved_run_goes_both_ways_between_the_module_and_the_binary(binary):
    whole = binary("run", "boid", "--seed=2", "--steps=30")
    binary("run", "boid", "--seed=2", "--steps=10", "--save=a.starling")
    model = Model("a.starling")
    model.step(10)
    model.save("b.starling")
    assert binary("run", "b.starling", "--steps=10") == whole

    reseeded = model.copy(seed=5)
    reseeded.step(10)
    printed = "".join(f"{label}: {value}\n" for label, value in reseeded.monitors().items())
    assert printed == binary("run", "b.starling", "--steps=10", "--seed=5") != whole


def test_saving_spares_any_other_file():
    Path("notes.txt").write_text("mine")
    with pytest.raises(StarlingError, match="would be lost"):
        Model(text="").save("notes.txt")
    assert Path("notes.txt").read_text() == "mine"


def test_an_error_has_its_place_also_in_another_process():
    model = Model(text="to setup crt 2 end\nto go ask-turtles [fd 1 / who] end")
    with pytest.raises(StarlingError, match="turtle 0 was running this") as caught:
        model.step()
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.message, error.file, error.line, error.column) == ("this divides by zero", "text", 2, 23)
    assert str(error) == str(caught.value)
    model.run("to go ask-turtles [fd 1] end")
    assert model.step() == 1


def test_the_checks_warnings_are_pythons():
    with pytest.warns(StarlingWarning, match="hides") as caught:
        Model(text="turtles-own [x]")
    assert (caught[0].filename, caught[0].message.line) == (__file__, 1)


@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        (lambda: Model(), TypeError, "name a program"),
        (lambda: Model("boids"), StarlingError, "write just `boid`"),
        (lambda: Model("to go\nend"), ValueError, "text="),
        (lambda: Model("boid", seed=-1), ValueError, "`seed` is a whole number"),
        (lambda: Model("boid", settings={"num_birds": 1}), StarlingError, "did you mean `numbirds`"),
        (lambda: Model("boid", settings={"numbirds": "many"}), StarlingError, "needs a finite number"),
        (lambda: Model("boid", turns="random"), ValueError, "one-by-one"),
        (lambda: Model("boid", world=(0, 5)), ValueError, "`world` is a whole number from 1"),
        (lambda: Model("boid", world=51), ValueError, "a width and a height"),
        (lambda: Model(text="").step(), StarlingError, "makes no steps"),
        (lambda: Model(text=COUNTER).step(-1), ValueError, "`steps` is a whole number from 0"),
        (lambda: Model(text=COUNTER).step(1.5), ValueError, "not 1.5"),
        (lambda: Model(text=COUNTER).record(1, every=0), ValueError, "`every` is a whole number from 1"),
        (lambda: Model(text="").evaluate("crt 1"), StarlingError, "crt"),
        (lambda: Model(text="").png(0), StarlingError, "pixels"),
    ],
)
def test_a_wrong_call_names_its_cause(mistake, kind, words):
    with pytest.raises(kind, match=words):
        mistake()
