"""Runs the manual's pages about Python. A page is one session: its `python` fences run in turn, and each prints what
the `output` fence after it holds. A fence marked `text NAME` is a file."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


def run_page(name, capsys):
    page = (DOCS / name).read_text(encoding="utf-8")
    fences = re.findall(r"^```(\w*) ?(.*)\n((?:.*\n)*?)```$", page, re.MULTILINE)
    session = {}
    for (language, file, text), (following, _, output) in zip(fences, [*fences[1:], ("", "", "")], strict=True):
        if language == "text" and file:
            Path(file).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, name, "exec"), session)  # noqa: S102
            printed = [line.rstrip() for line in capsys.readouterr().out.splitlines()]
            assert printed == (output.splitlines() if following == "output" else []), text
    return session


def test_the_page_on_python(capsys):
    assert "model" in run_page("python.md", capsys)


@pytest.mark.filterwarnings("ignore:The column `policy` sets nothing")
def test_the_study(capsys):
    study = run_page("outbreak.md", capsys)
    # A row of the sweep is the warmed-up model under that seed and policy.
    row = study["runs"].query("policy == 'half at work'").iloc[-1]
    branch = study["model"].copy(seed=row["seed"])
    branch["at-work"] = 0.5
    branch.step(40)
    assert (branch.ticks, branch.monitors()["cases"]) == (row["step"], row["cases"])
    assert study["outcomes"][study["problem"]["names"]].equals(study["samples"])
    assert study["fit"].x == pytest.approx(0.06, rel=0.1)
