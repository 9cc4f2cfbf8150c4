import json

import pytest
from helpers import DATA, run_tool
from programs import needs, runs_programs, write_files

LOG = DATA / "logs" / "gutsy-wrong-throws.log"


@pytest.fixture
def results(folder):
    def results_of(*arguments, assignment='game = "gutsy"'):
        write_files({"a.toml": assignment})
        run_tool("check", *arguments, "--assignment", "a.toml", "--gradescope", "results.json")
        return json.loads((folder / "results.json").read_text(), parse_constant=pytest.fail)

    return results_of


def test_each_requirement_is_a_test(results):
    found = results(LOG)
    (failed,) = [test for test in found["tests"] if "line" in test["output"]]
    assert failed["status"] == "failed"
    assert failed["name"] == "Each count of throws is right"
    assert (failed["score"], failed["max_score"]) == (0, 1)
    assert "right: KIM's turn" in failed["output"]
    assert (found["score"], len(found["tests"])) == (18, 24)  # A log cannot show five of them.
    assert "provisional" in found["output"]
    assert "visibility" not in found


def test_a_log_shows_its_own_game(folder):
    run_tool("check", LOG, "--gradescope", "results.json")
    found = json.loads((folder / "results.json").read_text())
    assert (found["score"], len(found["tests"])) == (18, 24)


def test_the_visibility_is_passed_on(results):
    found = results(LOG, assignment='game = "gutsy"\nvisibility = "after_due_date"')
    assert found["visibility"] == "after_due_date"


@pytest.mark.parametrize(
    "assignment",
    [
        "game = gutsy",
        'game = "gutsy"\n[points]\nsums = nan',
        "game = " + "[" * 1000 + "]" * 1000,
        "[game" + ".a" * 2000 + "]",
        "goal = " + "9" * 5000,
    ],
    ids=["no quotes", "nan", "deep list", "deep table", "long number"],
)
def test_a_mistake_in_the_assignment_still_gives_results(results, assignment):
    output = results(LOG, assignment=assignment)["output"]
    assert output.startswith("A person must mark this")
    assert "cannot use the assignment" in output


def test_what_was_not_understood_is_left_to_a_person(results):
    write_files({"essay.txt": "I like dice."})
    assert results("essay.txt")["output"].startswith("A person must mark this")


@runs_programs
@needs("cc")
def test_a_link_error_keeps_its_cause(results):
    write_files({"a.c": "int roll(void);\nint main(void) { return roll(); }"})
    (failed,) = [
        test for test in results("--program", "a.c")["tests"] if "compile" in test["output"]
    ]
    assert "roll" in failed["output"]


def test_all_output_is_sent_as_text(results):
    found = results(LOG)
    assert {each["output_format"] for each in (found, *found["tests"])} == {"text"}


def test_what_was_not_checked_is_not_sent_as_passed(results):
    write_files({"a.log": "AMY's turn: 3 2 1 =0. Accumulated total=0. Throws=3\n"})
    tests = [test for test in results("a.log")["tests"] if "Not checked: " in test["output"]]
    assert {(test["status"], test["score"]) for test in tests} == {("failed", 0)}


def test_a_check_that_never_ends_has_left_results(folder, monkeypatch):
    def run_out_of_memory(*arguments):
        left.append(json.loads((folder / "results.json").read_text()))
        raise KeyboardInterrupt

    left = []
    monkeypatch.setattr("diceshell.checker.commands.checking.check_log", run_out_of_memory)
    run_tool("check", LOG, "--gradescope", "results.json")
    assert left[0]["output"].startswith("A person must mark this")
