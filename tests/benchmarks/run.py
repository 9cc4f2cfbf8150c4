"""Measures the shell against its targets: python tests/benchmarks/run.py [GROUP...]

Everything is timed as a whole process, and rivals take turns, so that a busy machine slows both.
The exit status is 1 if a target is missed. docs/performance.md has the latest figures.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import pexpect

SHELL = [sys.executable, "-m", "diceshell"]
ROOT = Path(__file__).parents[2]
PROGRAMS = ROOT / "tests" / "data" / "programs"
FIRST_RELEASE = "f514bc8"
REPEATS = 3
missed = []


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure(command, status_wanted=0):
    """Run a command with its output going down a pipe."""
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    with process:
        while process.stdout.read1(2**20):
            pass
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != status_wanted:
        sys.exit(f"failed with status {process.returncode}: {command}")
    return Cost(time.perf_counter() - began, usage.ru_maxrss / 1024)


def in_turn(*commands, repeats=REPEATS, measure=measure):
    """Return each command's median cost."""
    rounds = [[measure(command) for command in commands] for _ in range(repeats)]
    return [
        Cost(*map(statistics.median, zip(*costs, strict=True)))
        for costs in zip(*rounds, strict=True)
    ]


def show(label, figure, unit, low=0, high=float("inf"), detail=""):
    target = f"at least {low}" if low else f"at most {high}" if high < float("inf") else ""
    verdict = "" if low <= figure <= high else "MISSED"
    if verdict:
        missed.append(label)
    print(f"{label:52}{figure:8.2f} {unit:3}{target:14}{detail} {verdict}", flush=True)


def shell(commands):
    return [*SHELL, "--seed", "1", "-c", commands]


def gutsy(strategies, commands):
    seats = "; ".join(f"addplayer P{seat} {word}" for seat, word in enumerate(strategies, 1))
    rule = 'strategy chase "turn >= 20 + (rival - own) / 4"; ' if "chase" in strategies else ""
    return shell(f"{rule}{seats}; {commands}")


def baseline(show_level, games, risks):
    if not Path("baseline").exists():
        subprocess.run(
            ["cc", "-O2", "-o", "baseline", Path(__file__).with_name("baseline.c")], check=True
        )
    return ["./baseline", show_level, str(games), *map(str, risks)]


def until_prompt(command):
    began = time.perf_counter()
    child = pexpect.spawn(command[0], command[1:], env=os.environ | {"TERM": "xterm"})
    child.expect_exact("dice>")
    cost = Cost(time.perf_counter() - began, 0)
    child.close(force=True)
    return cost


def start():
    bare = [sys.executable, "-c", "from prompt_toolkit import prompt; prompt('dice> ')"]
    ours, theirs = in_turn(SHELL, bare, repeats=21, measure=until_prompt)
    detail = f"{ours.seconds:.3f} s against {theirs.seconds:.3f} s"
    show(
        "first prompt / bare prompt_toolkit",
        ours.seconds / theirs.seconds,
        "x",
        high=1.25,
        detail=detail,
    )
    (small,) = in_turn(gutsy([20], "run 10"), repeats=11)
    show("a run of 10 games from -c", small.seconds, "s")
    moves = line_times(["yahtzee full", *["chance", "undo"] * 15])
    show("a move, saved and redrawn", statistics.median(moves) * 1000, "ms", high=50)
    for game, move in (("yahtzee full", "chance"), ("rig 2; gutsy", "hold"), ("yahtzee", "ab")):
        # The first coached move solves the game.
        moves = list(line_times([f"coach on; {game}", *[move, "undo"] * 10]))[3::2]
        show(f"a coached move in {game}", statistics.median(moves) * 1000, "ms", high=100)
    write_records(100_000)
    (listed,) = in_turn(shell("records"))
    show("records of 100,000 games", listed.seconds, "s", high=1.5)


def write_records(games):
    """Fill the records with copies of a judged game, under new ids and five names."""
    sample = json.loads((ROOT / "tests/data/records/version-1.jsonl").read_text().splitlines()[-1])
    with Path(os.environ["DICESHELL_STATE"], "records.jsonl").open("w") as file:
        for number in range(games):
            players = [sample["players"][0] | {"name": f"P{number % 5}", "score": number % 400}]
            print(json.dumps(sample | {"id": str(number), "players": players}), file=file)


def line_times(lines):
    """Type lines at the prompt, and yield the time from each Enter until the next prompt."""
    with pexpect.spawn(SHELL[0], SHELL[1:], env=os.environ | {"TERM": "xterm"}) as child:
        child.delaybeforesend = None
        child.expect_exact("\x1b]133;B")
        for line in lines:
            child.send(line)
            time.sleep(0.1)
            began = time.perf_counter()
            child.send("\r")
            child.expect_exact("\x1b]133;B")
            yield time.perf_counter() - began
        child.sendline("new gutsy")
        child.sendline("y")
        child.expect_exact("New table")


def bulk():
    six = [15, 20, 22, 25, 30, 35]
    for strategies, risks, games, low in [
        ([20, 25], [20, 25], 20_000_000, 6),
        (six, six, 10_000_000, 4),
        ([40, 45], [40, 45], 10_000_000, 4),
        (["hold20", "pace"], [20, 25], 5_000_000, 1),
        (["optimal", "optimal"], [20, 25], 10_000_000, 1),
        (["chase", "chase"], [20, 25], 10_000_000, 1),
    ]:
        ours, theirs = in_turn(gutsy(strategies, f"run {games}"), baseline("final", games, risks))
        label = f"C / shell, {games // 10**6}M games of {' '.join(map(str, strategies))}"
        show(
            label,
            theirs.seconds / ours.seconds,
            "x",
            low,
            detail=f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s",
        )


def memory():
    few, many = (measure(gutsy([20, 25], f"run {games}")) for games in ("2e6", "2e8"))
    show("peak memory, 2M games", few.megabytes, "MB", high=250)
    show("peak memory, 200M games", many.megabytes, "MB", high=250, detail=f"{many.seconds:.0f} s")
    show("peak memory, 200M / 2M games", many.megabytes / few.megabytes, "x", high=1.15)


def output():
    ours, theirs = in_turn(
        gutsy([20, 25], "run 1e5 --show turns"), baseline("turns", 10**5, [20, 25])
    )
    detail = f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s"
    show(
        "shell / C, 100,000 games with every turn",
        ours.seconds / theirs.seconds,
        "x",
        high=12,
        detail=detail,
    )
    (rows,) = in_turn(gutsy([20, 25], "run 5e6 --csv games.csv --force"))
    show("5M games with --csv", rows.seconds, "s", detail=f"{rows.megabytes:.0f} MB")


def exact():
    for strategies, commands, high in [
        ([20, 25], "odds", 1),
        ([15, 20, 22, 25, 30, 35], "odds", 1),
        ([20, 25], "best P1", 1),
        ([20, "pace"], "best P1", 1),
        (["pace", "optimal"], "odds", 2),
        ([20, "optimal"], "best P1", 2),
        ([20], "hint gutsy 0 0 20", 2),
        (["chase"], "compare 20 hold25 pace optimal chase", 3),
        ([20], "compare 1..100", 10),
    ]:
        (cost,) = in_turn(gutsy(strategies, commands))
        show(
            f"{commands}, at a table of {' '.join(map(str, strategies))}",
            cost.seconds,
            "s",
            high=high,
        )


def scorecard():
    def cold(command):
        for table in Path("cache").glob("*"):
            table.unlink()
        return measure(command)

    hint = shell("hint scorecard 11666")
    if find_spec("yatzy_solver") is None:
        sys.exit("this group needs: pip install yatzy-solver==1.0.0")
    rival = "from yatzy_solver import *; Solver.build(Variant('american+forced-joker'))"
    theirs, ours = in_turn([sys.executable, "-c", rival], hint, measure=cold)
    detail = f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s"
    show("yatzy-solver / shell, cold solve", theirs.seconds / ours.seconds, "x", 1.5, detail=detail)
    show("peak memory, cold solve", ours.megabytes, "MB", high=500)
    (warm,) = in_turn(hint)
    show("a hint with a warm cache", warm.seconds, "s", high=0.5)
    archive = subprocess.run(
        ["git", "-C", ROOT, "archive", FIRST_RELEASE, "diceshell"], capture_output=True, check=True
    )
    Path("old").mkdir()
    subprocess.run(["tar", "-x", "-C", "old"], input=archive.stdout, check=True)
    games = shell("new scorecard; addplayer A optimal; run 5e5")
    (ours,), old = in_turn(games), measure(["env", "-C", "old", *games])
    detail = f"{ours.seconds:.1f} s against {old.seconds:.1f} s"
    show(
        "release 1.0.0 / shell, 500,000 optimal games",
        old.seconds / ours.seconds,
        "x",
        5,
        detail=detail,
    )
    show("peak memory, 500,000 optimal games", ours.megabytes, "MB", high=250)


def chances():
    """The open boxes are those that allow the most totals, so this is about the hardest case."""
    filled = ["yahtzee", "ones", "twos", "fh", "ss", "ls"]
    turns = "; ".join(f"score {box}; score {box}" for box in filled)
    start = f"rig {'6' * 10}{'12345' * 10}12336; yahtzee full A B; {turns}"
    measure(shell("hint scorecard 11666"))
    (idle,) = in_turn(shell(start))
    for command in ("odds score", "hint --target 400", "hint --win"):
        (cost,) = in_turn(shell(f"{start}; {command}"))
        show(f"first {command}, seven open boxes", cost.seconds - idle.seconds, "s", high=10)
        show("its peak memory", cost.megabytes, "MB", high=500)
    for hint in ("hint --target 400", "hint --win"):
        lines = [start, hint, "reroll a", hint, "chance; chance", hint]
        games = [list(line_times(lines)) for _ in range(REPEATS)]
        for label, place in (("after a reroll", 3), ("a turn later", 5)):
            show(f"{hint} {label}", statistics.median(game[place] for game in games), "s", high=1)
    (early,) = in_turn(shell("new scorecard; addplayer A; addplayer B; odds"))
    show("odds before the game, estimated", early.seconds, "s", high=5)


def programs():
    python = f"{sys.executable} {PROGRAMS / 'exercise.py'} yahtzee"
    for language, program, high in [
        ("C", PROGRAMS / "yahtzee.c", 20),
        ("Python", python, 20),
        ("Java", PROGRAMS / "Hand.java", 60),
    ]:
        cost = measure([*SHELL, "check", "--game", "yahtzee", "--program", str(program)])
        show(f"check a Yahtzee program in {language}", cost.seconds, "s", high=high)
    Path("class").mkdir()
    for student in range(30):
        source = f"#define BUG {student % 9}\n" + (PROGRAMS / "yahtzee.c").read_text()
        Path("class", f"student{student}.c").write_text(source)
    cost = measure([*SHELL, "grade", "class", "--game", "yahtzee"])
    show("grade thirty Yahtzee programs in C", cost.seconds, "s", high=180)


def checker():
    costs = []
    for name, games in (("small.log", 7_200), ("large.log", 72_000)):
        with open(name, "wb") as log:
            command = gutsy([20, 25], f"run {games} --show turns")
            subprocess.run(command, stdout=log, stderr=subprocess.DEVNULL, check=True)
        costs.append(cost := measure([*SHELL, "check", name]))
        size = Path(name).stat().st_size / 10**6
        show(f"check a log of {size:.0f} MB", cost.seconds, "s", detail=f"{cost.megabytes:.0f} MB")
    Path("noise.log").write_bytes(os.urandom(10**6))
    turns = (f"P{n}'s turn: 1 =0. Accumulated total=0. Throws=1\n" for n in range(12_000))
    Path("crowd.log").write_text("".join(turns))
    for name in ("noise.log", "crowd.log"):
        show(
            f"refuse {name}", measure([*SHELL, "check", name], status_wanted=2).seconds, "s", high=2
        )
    small, large = costs
    show("time for ten times the log", large.seconds / small.seconds, "x", high=12)
    show("memory for ten times the log", large.megabytes / small.megabytes, "x", high=1.25)


def main():
    groups = {
        group.__name__: group
        for group in (start, bulk, memory, output, exact, scorecard, chances, checker, programs)
    }
    if not set(sys.argv[1:]) <= set(groups):
        sys.exit(f"the groups are: {' '.join(groups)}")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ.update(DICESHELL_CACHE=f"{scratch}/cache", DICESHELL_STATE=f"{scratch}/state")
        for name in sys.argv[1:] or groups:
            groups[name]()
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
