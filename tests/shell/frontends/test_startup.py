"""Settings that last, and the solve that starts with a game."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

import pytest
from helpers import run_cli
from window import CTRL_D, ENTER

from diceshell.common.cache import CachedSolver
from diceshell.shell.frontends.background import BackgroundSolver
from diceshell.transcript.replay import replay_file

pytestmark = pytest.mark.slow


@pytest.fixture
def startup(folder, monkeypatch):
    monkeypatch.setenv("DICESHELL_CONFIG", str(folder))
    return folder / "startup.dice"


def test_the_startup_file_sets_things_for_a_person_alone(startup, open_window, folder):
    startup.write_text("# Mine\nset style classic; coach on\nset keys vi\n")
    window = open_window(columns=200)
    window.enter("set; coach; help set", f"classic\ndice auto\nkeys vi\ncoach on(?s:.*){startup}")
    assert run_cli("-c", "set").stdout == "style standard\ndice auto\nkeys emacs\n"
    (folder / "t.txt").write_text("dice> set style\nstyle standard\n")
    assert replay_file(folder / "t.txt").outcome == "passed"


def test_vi_keys_edit_a_line_and_survive_a_load(open_window):
    window = open_window()
    window.enter("save a; set keys vi; load a", "Loaded")
    window.enter("xrig 12\x1b0x", "2 faces rigged")
    window.enter("set keys emacs", "emacs.")
    window.enter("ig 3\x01r", "3 faces rigged")


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ("sett style classic", "line 2 of .*startup.dice: unknown command"),
        ("quit", "says quit"),
        ("addplayer", "the input ended"),
    ],
)
def test_a_mistake_in_it_is_one_warning(startup, open_window, line, warning):
    startup.write_text(f"coach on\n{line}\n")
    window = open_window(columns=200)
    window.enter("coach", f"^warning: .*{warning}(?s:.*)^coach on")
    assert window.text.count("warning") == 1
    assert "error" not in window.text


def test_a_game_is_solved_without_being_asked(open_window, folder):
    window = open_window(DICESHELL_CACHE=str(folder / "cache"))
    window.enter("yahtzee full", "Round 1")
    deadline = time.monotonic() + 120
    while not list(folder.glob("cache/scorecard-forced*")):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert "Solving" not in window.text


def test_leaving_abandons_the_solve_and_leaves_no_part_of_it(open_window, folder):
    window = open_window(fresh=True, DICESHELL_CACHE=str(folder / "cache"))
    window.enter("yahtzee full", "Round 1")
    assert window.leave(CTRL_D) == 0
    assert list(folder.glob("cache/*")) == []
    assert b"Traceback" not in window.child.before


def test_a_solve_that_is_stopped_gives_up_at_its_next_step():
    stopped, ended = Event(), Event()
    steps = []

    def prepare_advice(progress):
        stopped.wait(30)
        try:
            progress(1, 2)
            steps.append(2)
        finally:
            ended.set()

    solver = BackgroundSolver()
    solver.start_for(
        SimpleNamespace(game=1, has_human=True, title="A", prepare_advice=prepare_advice)
    )
    solver.stop()
    stopped.set()
    assert ended.wait(30)
    assert steps == []


def test_a_second_thread_waits_for_the_solve_and_sees_its_progress():
    started, watched = Event(), Event()
    solved = []

    def solve(key, progress):
        solved.append(key)
        progress(3, 7)
        started.set()
        assert watched.wait(30)
        return "answer"

    def watch(done, total):
        assert (done, total) == (3, 7)
        watched.set()

    solver = CachedSolver(solve)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(solver, "key")
        started.wait(30)
        assert solver("key", watch) == first.result() == "answer"
    assert solved == ["key"]


def test_at_60_columns_the_round_and_the_bonus_stay_and_the_seed_goes(open_window):
    window = open_window(columns=60, rows=20)
    window.press(
        f"seed 4294967295; rig 11666; yahtzee full; clear{ENTER}", r"\Adice>\n(?s:.*)next: "
    )
    assert "Round 1: PLAYER" in window.text
    assert "Bonus: 63 to go" in window.text
    assert "\nnext: keep FACES, reroll LETTERS, score BOX, hint, card" in window.text
    assert "..." not in window.text


def test_the_banner_and_help_open_with_the_core_commands(open_window):
    window = open_window(rows=24)
    banner = r"\Adiceshell.*\n\n  new gutsy.*\n  addplayer .*\n  run 10 .*\n  stats .*\n  yahtzee "
    window.press("", banner + r".*\n  reroll ace (?s:.*)gutsy easy")
    window.enter("addplayer Amy 20; addplayer Ben 25", "seat 2")
    core = "".join(f"  {name} .*\n" for name in ("new", "addplayer", "run", "stats", "yahtzee"))
    rest = r"  reroll .*\n  replay .*\nPlaying the computer\n  gutsy (?s:.*)\nThe rest: card"
    window.enter("help", rf"^dice> help\nFirst steps\n{core}{rest}")
