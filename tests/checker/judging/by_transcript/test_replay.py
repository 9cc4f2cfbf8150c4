"""`replay --program`, as it is typed."""

from pathlib import Path

import pytest
from helpers import run_tool
from programs import grade_book, runs_programs, write_files

pytestmark = runs_programs

MODEL = """\
import random
print("First:", random.randint(1, 6))
while input("Again? ") == "y":
    print("Pair:", random.randint(1, 6), random.randint(1, 6))
print("Bye")
"""
TRANSCRIPT = """\
# Two more dice.

rig> 4
First: 4
Again?
type> y
rig> 6 2
Pair: 6 2
Again?
type> n
Bye
exit>
"""
PAIR = "random.randint(1, 6), random.randint(1, 6)"


@pytest.fixture
def replay(folder):
    def replayed(*options, program=MODEL, transcript=TRANSCRIPT):
        write_files({"game.py": program, "a.txt": transcript})
        return run_tool("replay", "a.txt", "--program", "game.py", *options)

    return replayed


def written():
    return Path("a.txt").read_text("utf-8")


def test_a_right_program_passes(replay):
    done = replay("--match", "exact")
    assert (done.returncode, done.stdout) == (0, "ok a.txt\n1 passed, 0 failed\n")


@pytest.mark.parametrize(
    ("printed", "shown"), [(r'"First:\t" + str(', "First:→4"), ('" First:", (', "·First:·4")]
)
def test_a_difference_that_cannot_be_seen_is_made_visible(replay, printed, shown):
    program = MODEL.replace('"First:", random.randint(1, 6)', f"{printed}random.randint(1, 6))")
    done = replay("--match", "exact", program=program)
    assert f"printed '{shown}'; expected 'First:·4'" in done.stdout


def test_a_regular_expression_works_under_exact(replay):
    for line, status in [(r"Pair: \d \d (re)", 0), (r"Pair: \d (re)", 1), ("Pair: ( (re)", 2)]:
        transcript = TRANSCRIPT.replace("Pair: 6 2", line)
        assert replay("--match", "exact", transcript=transcript).returncode == status


def test_a_fixed_transcript_is_not_updated(replay):
    fixed = f"# update: never\n{TRANSCRIPT}"
    assert replay("--update", transcript=fixed).returncode == 0
    done = replay("--update", transcript=fixed, program=MODEL.replace("Bye", "Goodbye"))
    assert (done.returncode, written()) == (1, fixed)


def test_a_failure_shows_the_way_there(replay):
    done = replay(program=MODEL.replace(PAIR, f"*sorted([{PAIR}])"))
    assert done.returncode == 1
    assert done.stdout.splitlines()[1:-1] == [
        "  printed 'Pair: 2 6'; expected 'Pair: 6 2'",
        "    Dice so far: 4 6 2",
        "    Answers so far: y",
        "      The model (a.txt:8)                |   The program",
        "    > Pair: 6 2                          | > Pair: 2 6",
        "      Again?                             |   Again?",
        "      [reads 'n']                        |   [reads 'n']",
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("1 / 0", "crashed with exit status 1, after 'ZeroDivisionError"),
        ("while True: pass", "hangs after 'Bye'"),
        ("input()", "waits for an answer where the model ends"),
        ("print('And more')", "printed 'And more', where nothing more was expected"),
    ],
)
def test_a_wrong_ending_is_said_as_such(replay, ending, message):
    done = replay("--timeout", "2", program=f"{MODEL}{ending}\n")
    assert done.returncode == 1
    assert message in done.stdout


def test_without_exit_the_program_is_stopped_after_the_last_line(replay):
    done = replay(program=f"{MODEL}input()\n", transcript=TRANSCRIPT.removesuffix("exit>\n"))
    assert done.returncode == 0


def test_numbers_leave_the_wording_free(replay):
    program = MODEL.replace("Pair:", "Your 2 dice show")
    statuses = [replay("--match", how, program=program).returncode for how in ("words", "numbers")]
    assert statuses == [1, 0]


@pytest.mark.parametrize("wasted", [1, 2, 5])
def test_dice_may_be_thrown_as_they_are_made(replay, wasted):
    made = f"import random\ndice = [random.randint(1, 6) for _ in range({wasted})]\n"
    assert replay(program=made + MODEL).returncode == 0


def test_another_number_of_draws_is_said(replay):
    done = replay(program=MODEL.replace('    print("Pair', '    random.random(); print("Pair'))
    assert done.returncode == 1
    assert "It had made 4 draws where the model had made 3" in done.stdout


def test_a_program_beyond_the_rig_is_not_failed(replay):
    program = MODEL.replace("import random", "import secrets")
    done = replay(program=program.replace("random.randint(1, 6)", "secrets.randbelow(6) + 1"))
    assert done.returncode == 2
    assert "seems to use Python's secrets" in done.stdout


def test_a_program_that_does_not_build_fails(replay):
    done = replay(program="def broken(:")
    assert done.returncode == 1
    assert "does not compile" in done.stdout


def test_a_source_that_python_cannot_decode_is_told_so(replay):
    done = replay(program=f"# Zoë\n{MODEL}".encode("cp1252"))
    assert done.returncode == 1
    assert "SyntaxError" in done.stdout


DRAFT = "# Two more dice.\n\nrig> 462\ntype> y\ntype> n\n"


def test_update_fills_a_draft_in(replay):
    assert "expects no output yet" in replay(transcript=DRAFT).stderr
    assert replay("--update", transcript=DRAFT).returncode == 0
    assert written() == TRANSCRIPT


def test_update_writes_out_the_seeded_faces(replay):
    done = replay("--update", transcript="rig> 4\ntype> y\ntype> n\n")
    assert "drew 2 more faces" in done.stdout
    assert "type> y\nrig> 3 2\nPair: 3 2\n" in written()


def test_update_counts_no_draws_after_the_last_answer(replay):
    program = MODEL.replace('== "y"', '!= "n"')
    replay("--update", program=program, transcript="rig> 462\ntype> y\n")
    assert written().endswith("type> y\nrig> 6 2\nPair: 6 2\nAgain?\n")


def test_update_keeps_wildcards_and_line_ends(replay):
    edited = TRANSCRIPT.replace("First: 4", "[..] 4").replace("\n", "\r\n")
    replay("--update", transcript=edited.replace("Bye", "Farewell"))
    assert Path("a.txt").read_bytes() == edited.encode()


@pytest.mark.parametrize(
    ("program", "draft", "message"),
    [
        (MODEL, f"{DRAFT}type> y\n", "1 answer left over, from line 6 on"),
        (f"{MODEL}1 / 0", DRAFT, "crashed"),
    ],
    ids=["answers left over", "crash"],
)
def test_a_failed_update_loses_nothing(replay, program, draft, message):
    done = replay("--update", program=program, transcript=draft)
    assert done.returncode == 1
    assert message in done.stdout
    assert written() == draft


def test_output_that_looks_like_a_marker_stays_output(replay):
    program = f"print('# Dice'); print('type> fast')\n{MODEL}"
    replay("--update", program=program, transcript=DRAFT)
    assert replay("--match", "exact", program=program, transcript=written()).returncode == 0


@pytest.mark.slow
def test_a_class_is_graded_by_transcripts(folder):
    needs_word = "import sys; assert sys.argv[1:] == ['two words']\n"
    write_files(
        {
            "hw/a.toml": 'transcripts = "t"\narguments = ["two words"]\n[points]\npair = 3\n',
            "hw/t/pair.txt": TRANSCRIPT,
            "hw/t/none.txt": "rig> 5\nFirst: 5\nAgain?\ntype> n\nBye\nexit>\n",
            "in/amy.py": needs_word + MODEL,
            "in/ben.py": MODEL.replace('    print("Pair', '    random.random(); print("Pair'),
            "in/cat.py": "print('First: 4')",
            "in/eve.py": MODEL + "input()",
            "in/dan.log": "First: 4",
        }
    )
    run_tool("grade", "in", "--assignment", "hw/a.toml", "--csv", "m.csv", "--feedback", "out")
    book = grade_book(folder / "m.csv")
    assert {name: (row["points"], row["none"], row["pair"]) for name, row in book.items()} == {
        "amy": ("4", "met", "met"),
        "ben": ("1", "met", "not met"),
        "cat": ("", "not checked", "not checked"),
        "dan": ("", "not checked", "not checked"),
        "eve": ("0", "not met", "not met"),
    }
    assert book["eve"]["review"].startswith('it passes under match = "facts"')
    assert book["ben"]["review"] == "lost pair: printed 'Pair: 2 3'; expected 'Pair: 6 2'"
    assert "not met      Two more dice." in (folder / "out" / "ben.txt").read_text()


@pytest.mark.parametrize(
    ("text", "options"), [(DRAFT, ["--program", "game.py"]), ("dice> seed\n1\n", [])]
)
def test_update_refuses_a_read_only_transcript(folder, text, options):
    write_files({"game.py": MODEL, "a.txt": text})
    Path("a.txt").chmod(0o444)
    done = run_tool("replay", "a.txt", "--update", *options)
    assert done.returncode == 1
    assert "read-only" in done.stdout
    assert written() == text


@pytest.mark.parametrize(
    ("die", "said"),
    [
        ("secrets.randbelow(6) + 7", "the program takes no dice from the rig: it seems"),
        (
            "random.randint(1, 6) + secrets.choice([6])",
            "the program differs in every transcript, but it seems",
        ),
    ],
)
def test_only_a_program_that_took_no_dice_is_said_to(replay, die, said):
    program = MODEL.replace("import random", "import random, secrets")
    assert said in replay(program=program.replace("random.randint(1, 6)", die)).stdout
