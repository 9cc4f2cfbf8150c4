import inspect

import pytest

from diceshell.transcript import plugin

GOOD, BAD = "dice> seed\n0\n", "dice> seed\n1\n"


def write(pytester, **files):
    for name, text in files.items():
        (pytester.path / name).parent.mkdir(parents=True, exist_ok=True)
        (pytester.path / name).write_text(text)


def run_pytest(pytester, *options):
    """Run pytest in this process, with our plug-in alone."""
    return pytester.runpytest_inprocess("--disable-plugin-autoload", "-pdiceshell", *options)


@pytest.mark.slow
def test_the_plug_in_is_inert_without_its_option_and_reports_with_it(pytester):
    write(pytester, **{"lessons/good.txt": GOOD, "lessons/bad.txt": BAD})
    write(pytester, **{"tests/test_own.py": "def test_own(): pass"})
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
    options = "tests", "--dice-transcripts", "lessons", "--junitxml=j.xml"
    pytester.runpytest_subprocess(*options).assert_outcomes(passed=2, failed=1)
    assert "+0" in (pytester.path / "j.xml").read_text()
    refused = run_pytest(pytester, "--dice-transcripts", "tests")
    assert refused.ret == pytest.ExitCode.USAGE_ERROR


@pytest.mark.parametrize("place", ["lessons", ".hidden/lessons", "build"])
def test_it_collects_what_replay_does(pytester, place):
    names = ["a.txt", "build/b.txt", "dist/c.txt", ".git/d.txt", "a.files/e.txt", "f.md"]
    write(pytester, **{f"{place}/{name}": GOOD for name in names}, **{"g.md": GOOD})
    write(pytester, **{f"{place}/h.md": f"```\n{GOOD}```\n"})
    options = f"--dice-transcripts={place}", "--dice-transcripts=g.md"
    lines = run_pytest(pytester, "--collect-only", "-q", *options).outlines
    found = sorted(line for line in lines if "::" in line)
    in_folder = [f"{place}/{name}::replay" for name in [*names[:3], "h.md"]]
    assert found == sorted([*in_folder, "g.md::replay"])


@pytest.mark.slow
@pytest.mark.parametrize("option", [["--dice-transcripts", "a.txt"], ["--dice-transcripts=a.txt"]])
def test_every_path_after_the_option_runs(pytester, option):
    write(pytester, **{"a.txt": GOOD, "b.txt": BAD, "empty.txt": "", "more/c.txt": BAD})
    write(pytester, **{"more/notes.txt": "No transcript.", "more/test_own.py": "def test(): pass"})
    write(pytester, **{"d.t": BAD})
    (pytester.path / "wide.txt").write_text(GOOD, "utf-16")
    result = run_pytest(pytester, *option, "b.txt", "empty.txt", "wide.txt", "d.t", "more")
    result.assert_outcomes(passed=3, failed=4)


@pytest.mark.slow
def test_a_named_transcript_runs_when_the_option_is_in_the_settings(pytester):
    pytester.makeini("[pytest]\naddopts = --dice-transcripts=lessons")
    write(pytester, **{"lessons/a.txt": GOOD, "b.txt": BAD, "doctest.txt": ">>> 1 + 1\n2\n"})
    run_pytest(pytester, "b.txt", "doctest.txt").assert_outcomes(passed=1, failed=1)


def test_what_every_project_loads_uses_only_the_oldest_hooks():
    hooks = {
        name: list(inspect.signature(hook).parameters)
        for name, hook in vars(plugin).items()
        if name.startswith("pytest_")
    }
    assert hooks == {"pytest_addoption": ["parser"], "pytest_configure": ["config"]}
