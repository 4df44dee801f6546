"""`starling.sweep`, and the command that comes with the package."""

import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import starling
from starling import Model, StarlingError, StarlingWarning, sweep

COMMAND = shutil.which("starling")
GROWTH = """
data start "start.csv"
globals [mass]
slider rate 1 [0 9 1]  switch noisy? false
monitor "mass" [mass]
to setup setmass sum-of-list column start "mass"  crt 1 end
to go setmass mass + rate + ifelse-report noisy? [random-float 1] [0] end
"""


@pytest.fixture(autouse=True)
def start(empty_folder):
    Path("start.csv").write_text("mass\n100\n")


def test_the_table_is_the_commands(binary):
    Path("growth.logo").write_text(GROWTH)
    options = ["--vary=rate=0.1,0.3", "--vary=noisy?=true,false", "--repeats=2", "--steps=4", "--every=3", "--seed=5"]
    binary("sweep", "growth.logo", *options, "--measure=big=mass > 101", "--out=a.csv", "--turtles=at.csv")
    vary = {"rate": np.array([0.1, 0.3]), "noisy?": [True, False]}
    design = {"vary": vary, "repeats": 2, "steps": 4, "every": 3, "seed": 5, "measures": {"big": "mass > 101"}}
    table = sweep("growth.logo", **design, out="b.csv", turtles="bt.csv")
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes()
    assert Path("at.csv").read_bytes() == Path("bt.csv").read_bytes()

    row = table.iloc[2]
    model = Model("growth.logo", seed=row["seed"], settings=row[["rate", "noisy?"]])
    model.step(row["step"])
    assert (row["step"], row["big"], row["mass"]) == (4, True, model["mass"])


def test_text_finds_its_data_here_and_leaves_nothing(capsys):
    design = pd.DataFrame({"name": ["NA", "Total"], "rate": [2, 2]})
    with pytest.warns(StarlingWarning, match="The column `name` sets nothing"):
        table = sweep(text=GROWTH, design=design, until="mass > 105", seed=1)
    assert table[["name", "step", "mass"]].to_numpy().tolist() == [["NA", 3, 106], ["Total", 3, 106]]
    assert capsys.readouterr().err == ""
    assert [path.name for path in Path().iterdir()] == ["start.csv"]


@pytest.mark.filterwarnings("ignore:The column")
def test_labels_come_back_as_they_were_given():
    design = pd.DataFrame({"+/-": ["-20% contacts", "'tis", "+1 dose"], "rate": [-1, 2, 3]})
    assert sweep(text=GROWTH, design=design, steps=1, seed=1)[design.columns].equals(design)


def test_the_same_call_goes_on_with_frames_and_other_frames_are_noticed():
    call = {"text": GROWTH, "steps": 1, "settings": {"noisy?": True}, "out": "a.csv"}
    first = sweep(**call, data={"start": {"mass": [1, 2]}})
    assert 4 < first["mass"][0] < 5
    assert sweep(**call, data={"start": {"mass": [1, 2]}}).equals(first)
    with pytest.raises(StarlingError, match="the data"):
        sweep(**call, data={"start": {"mass": [1, 3]}})


def test_a_failed_run_is_a_row_and_a_warning():
    with pytest.warns(StarlingWarning, match="1 of 2 runs failed"):
        table = sweep(text=GROWTH, vary={"rate": "0:1:1"}, steps=1, measures={"inverse": "1 / rate"})
    assert table["error"].notna().tolist() == [True, False]


def test_a_mistake_is_an_exception_with_its_place():
    with pytest.raises(StarlingError, match="fdd") as caught:
        sweep(text="to go\n  fdd 1 end", steps=1)
    assert (caught.value.file, caught.value.line, caught.value.column) == ("text", 2, 3)
    with pytest.raises(TypeError, match="`save` it"):
        sweep(Model(text=""), steps=1)


def test_the_command_has_the_binarys_version_and_statuses(binary):
    assert binary("--version") == f"starling {starling.__version__}\n"
    calls = [["run", "-e", "print 1"], ["run", "-e", "print 1 / 0"], ["run", "--nothing"]]
    statuses = [subprocess.run([COMMAND, *call], capture_output=True, check=False).returncode for call in calls]
    assert statuses == [0, 1, 2]


def test_the_command_takes_ctrl_c_as_the_binary_does():
    with subprocess.Popen([COMMAND, "run", "--seed=1", "-e", "loop [print 1]"], stdout=subprocess.PIPE) as command:
        command.stdout.readline()
        command.send_signal(signal.SIGINT)
        command.communicate(timeout=60)
    assert command.returncode == 130


def test_a_slurm_task_can_start_the_command(monkeypatch):
    """`sbatch` is stood in for by a script that runs the job's one task at once."""
    Path("bin").mkdir()
    scripts = {"sbatch": 'for last; do :; done; sh "$last" && echo 1', "scontrol": "", "squeue": ""}
    for name, text in scripts.items():
        Path("bin", name).write_text(f"#!/bin/sh\n{text}\n")
        Path("bin", name).chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").absolute()), prepend=":")
    assert sweep(text=GROWTH, steps=2, out="a.csv", slurm=["--time=1"])["mass"].tolist() == [102]
