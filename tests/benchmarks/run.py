"""Measures the shell against its targets: python tests/benchmarks/run.py [GROUP...]

Every target for time is a ratio to a rival in the same run: C, a peer, or the last release. Whole
processes are timed, and rivals take turns, so that a busy machine slows both.
The exit status is 1 if a target is missed. docs/performance.md has the figures.
"""

import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from functools import cache, partial
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import pexpect
from big_class import write_class

from diceshell.yahtzee.boxes import BOXES

SHELL = [sys.executable, "-m", "diceshell"]
ROOT = Path(__file__).parents[2]
PROGRAMS = ROOT / "tests" / "data" / "programs"
# The guard against slowing down. Move it on after each release.
LAST_RELEASE = "6b9e65a"
# Timing noise alone can make one of two equal programs seem this much slower.
NO_SLOWER = 1.25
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
    print(f"{label:60}{figure:8.2f} {unit:3}{target:14}{detail} {verdict}", flush=True)


def show_speed(label, ours, theirs, low):
    """Show how many times as fast as a rival the shell is."""
    detail = f"{ours.seconds:.3g} s against {theirs.seconds:.3g} s"
    show(label, theirs.seconds / ours.seconds, "x", low, detail=detail)


def show_time(label, ours, theirs, high=NO_SLOWER):
    """Show how many times a rival's time the shell takes."""
    detail = f"{ours.seconds:.3g} s against {theirs.seconds:.3g} s"
    show(label, ours.seconds / theirs.seconds, "x", high=high, detail=detail)


@cache
def last_release():
    """Install the last release beside the same libraries, and return the settings that use it."""
    folder = Path("release").absolute()
    source = f"git+{ROOT.as_uri()}@{LAST_RELEASE}"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder]
    subprocess.run([*pip, source], check=True)
    return [f"PYTHONPATH={folder}", f"DICESHELL_CACHE={folder}/cache"]


def in_release(command):
    return ["env", *last_release(), *command]


def beside_release(command, **how):
    """Return a command's cost, and its cost in the last release."""
    return in_turn(command, in_release(command), **how)


def yardstick():
    """Return a command in C that takes about a second: the rival for what no release had."""
    return baseline("final", 1_000_000, [20, 25])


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
    show_time("first prompt / bare prompt_toolkit", ours, theirs)
    show_time("10 games from -c / release", *beside_release(gutsy([20], "run 10"), repeats=11))
    moves = partial(median_line, ["yahtzee full", *["chance", "undo"] * 15], slice(1, None))
    show_time(
        "a move, saved and redrawn / release", *beside_release(SHELL, measure=moves), high=1.5
    )
    (second,) = in_turn(yardstick())
    for game, move in (("yahtzee full", "chance"), ("rig 2; gutsy", "hold"), ("yahtzee", "ab")):
        # The first coached move solves the game, so it is left out.
        lines = [f"coach on; {game}", *[move, "undo"] * 10]
        coached = median_line(lines, slice(3, None, 2), SHELL)
        show_time(f"a coached move in {game} / C", coached, second, high=0.1)
    playing_to_win(second)
    first_game(second)
    write_records(100_000)
    ours, theirs, old = in_turn(shell("records"), yardstick(), in_release(shell("records")))
    show_time("records of 100,000 games / C", ours, theirs, high=1.5)
    show_time("the same / release", ours, old)
    Path(os.environ["DICESHELL_STATE"], "records.jsonl").unlink()


def playing_to_win(second):
    """Time the first hint or coached move of round 11 in a game for two, which solves for a win."""
    slowest = {"hint": 0, "coach on; keep none": 0}
    # The boxes that are left open: the upper ones have the most positions.
    for seed, left in enumerate([BOXES[:3], BOXES[3:6], BOXES[-3:], BOXES[5::3]]):
        moves = "; ".join(f"score {box}; score {box}" for box in BOXES if box not in left)
        for line in slowest:
            lines = [f"seed {seed}; yahtzee full Amy Ben", 1, moves, line]
            slowest[line] = max(slowest[line], list(line_times(lines, SHELL))[-1])
    for what, seconds in zip(("a hint", "a coached move"), slowest.values(), strict=True):
        show_time(f"{what} with three rounds left / C", Cost(seconds, 0), second, high=0.5)


def first_game(second):
    """Time moves while the game is being solved, and a hint after ten seconds of thought."""
    shells = {"cold": [], "warm": []}
    for run in range(5):
        command = ["env", f"DICESHELL_CACHE={Path(f'first-{run}').absolute()}", *SHELL]
        for runs in shells.values():
            lines = ["rig 11666; yahtzee full", *["chance", "undo"] * 8, 8, "hint"]
            runs.append(list(line_times(lines, command)))
    cold, warm = (Cost(statistics.median(run[-1] for run in runs), 0) for runs in shells.values())
    show_time("a hint ten seconds into a first game / a warm one", cold, warm, high=2)
    moves = [seconds for run in shells["cold"] for seconds in run[1:-1]]
    show_time("a move during the solve / C", Cost(statistics.median(moves), 0), second, high=0.1)
    show("the slowest such move", max(moves), "s")


def write_records(games):
    """Fill the records with copies of a judged game, under new ids and five names."""
    sample = json.loads((ROOT / "tests/data/records/version-1-with-positions.jsonl").read_text())
    with Path(os.environ["DICESHELL_STATE"], "records.jsonl").open("w") as file:
        for number in range(games):
            players = [sample["players"][0] | {"name": f"P{number % 5}", "score": number % 400}]
            print(json.dumps(sample | {"id": str(number), "players": players}), file=file)


def line_times(lines, command):
    """Type lines at the prompt, and yield the time from each Enter until the next prompt.

    A number among the lines is a pause of so many seconds.
    """
    with pexpect.spawn(command[0], command[1:], env=os.environ | {"TERM": "xterm"}) as child:
        child.delaybeforesend = None
        child.expect_exact("\x1b]133;B")
        for line in lines:
            if isinstance(line, int):
                time.sleep(line)
                continue
            child.send(line)
            time.sleep(0.1)
            began = time.perf_counter()
            child.send("\r")
            child.expect_exact("\x1b]133;B")
            yield time.perf_counter() - began
        child.sendline("new gutsy")
        child.sendline("y")
        child.expect_exact("New table")


def median_line(lines, which, command):
    """Type lines, and return the median cost of a slice of them."""
    return Cost(statistics.median(list(line_times(lines, command))[which]), 0)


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
        run = gutsy(strategies, f"run {games}")
        ours, theirs, old = in_turn(run, baseline("final", games, risks), in_release(run))
        label = f"{games // 10**6}M games of {' '.join(map(str, strategies))}"
        show_speed(f"C / shell, {label}", ours, theirs, low)
        show_time("the same games / release", ours, old)
    crowd = gutsy(range(10, 110), "run 20000")
    show_speed("20,000 games of 100 players / release", *beside_release(crowd), low=5)


def memory():
    few, many = (measure(gutsy([20, 25], f"run {games}")) for games in ("2e6", "2e8"))
    show("peak memory, 2M games", few.megabytes, "MB", high=250)
    show("peak memory, 200M games", many.megabytes, "MB", high=250, detail=f"{many.seconds:.0f} s")
    show("peak memory, 200M / 2M games", many.megabytes / few.megabytes, "x", high=1.15)


def output():
    ours, theirs = in_turn(
        gutsy([20, 25], "run 3e5 --show turns"), baseline("turns", 300_000, [20, 25])
    )
    show_speed("300,000 games with every turn / C", ours, theirs, low=1)
    longer = measure(gutsy([20, 25], "run 3e6 --show turns"))
    detail = f"{longer.megabytes:.0f} MB"
    show("memory for ten times as many", longer.megabytes / ours.megabytes, "x", 0, 1.25, detail)
    for level in ("games", "rounds"):
        ours, old = beside_release(gutsy([20, 25], f"run 30000 --show {level}"))
        show_speed(f"30,000 games with --show {level} / release", ours, old, low=1.5)
    cards = shell("new scorecard; addplayer A optimal; addplayer B greedy; run 1000 --show games")
    show_speed("1,000 scorecard games with their cards / release", *beside_release(cards), low=10)
    (rows,) = in_turn(gutsy([20, 25], "run 5e6 --csv games.csv --force"))
    show("5M games with --csv", rows.seconds, "s", detail=f"{rows.megabytes:.0f} MB")


def exact():
    for strategies, commands in [
        ([20, 25], "odds"),
        ([15, 20, 22, 25, 30, 35], "odds"),
        ([20, 25], "best P1"),
        ([20, "pace"], "best P1"),
        (["pace", "optimal"], "odds"),
        ([20, "optimal"], "best P1"),
        ([20], "hint gutsy 0 0 20"),
        (["chase"], "compare 20 hold25 pace optimal chase"),
        ([20], "compare 1..100"),
    ]:
        label = f"{commands}, at {' '.join(map(str, strategies))} / release"
        show_time(label, *beside_release(gutsy(strategies, commands), repeats=5))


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
    show_speed("yatzy-solver / shell, cold solve", ours, theirs, low=1.5)
    show("peak memory, cold solve", ours.megabytes, "MB", high=500)
    show_time("a hint with a warm cache / release", *beside_release(hint, repeats=11))
    games = shell("new scorecard; addplayer A optimal; run 5e5")
    ours, old = beside_release(games)
    show_time("500,000 optimal games / release", ours, old)
    show("peak memory, 500,000 optimal games", ours.megabytes, "MB", high=250)


def chances():
    """The open boxes are those that allow the most totals, so this is about the hardest case."""
    filled = ["yahtzee", "ones", "twos", "fh", "ss", "ls"]
    turns = "; ".join(f"score {box}; score {box}" for box in filled)
    start = f"rig {'6' * 10}{'12345' * 10}12336; yahtzee full A B; {turns}"
    beside_release(shell("hint scorecard 11666"), repeats=1)
    for command in ("odds score", "hint --target 400", "hint --win"):
        ours, old = beside_release(shell(f"{start}; {command}"))
        show_time(f"first {command}, seven open boxes / release", ours, old)
        show("its peak memory", ours.megabytes, "MB", high=500)
    (second,) = in_turn(yardstick())
    for hint in ("hint --target 400", "hint --win"):
        lines = [start, hint, "reroll a", hint, "chance; chance", hint]
        again = median_line(lines, slice(3, 4), SHELL)
        show_time(f"{hint} after a reroll / C", again, second, high=1)
        later = partial(median_line, lines, slice(5, 6))
        show_time(f"{hint} a turn later / release", *beside_release(SHELL, measure=later))
    early = shell("new scorecard; addplayer A; addplayer B; odds")
    show_time("odds before the game, estimated / release", *beside_release(early))


def api():
    """Time the calls that a student's program makes in a loop."""
    imports = "from itertools import product; from diceshell import dice, gutsy, yahtzee"
    for label, loop, low in [
        (
            "1,000 games at each of 50 risks",
            "for risk in range(1, 51): "
            "gutsy.simulate(gutsy.Table({'A': risk, 'B': 20}), 1000, seed=0)",
            2,
        ),
        (
            "1,296 one-hand hints",
            "for roll in product(range(1, 7), repeat=4): yahtzee.hand_hint((*roll, 6))",
            10,
        ),
        (
            "200 scorecard games, one by one",
            "for seed in range(200): "
            "yahtzee.play_game(yahtzee.Table({'A': 'greedy'}), dice.seeded_game(seed))",
            1,
        ),
    ]:
        command = [sys.executable, "-c", f"{imports}\n{loop}"]
        show_speed(f"{label} / release", *beside_release(command), low=low)


def programs():
    # A student's Python has none of our packages, some of which slow each start.
    venv.create("plain")
    python = f"plain/bin/python {PROGRAMS / 'exercise.py'} yahtzee"
    for language, program in [
        ("C", PROGRAMS / "yahtzee.c"),
        ("Python", python),
        ("Java", PROGRAMS / "Hand.java"),
    ]:
        check = [*SHELL, "check", "--game", "yahtzee", "--program", str(program)]
        show_time(f"check Yahtzee in {language} / release", *beside_release(check))
    Path("class").mkdir()
    for student in range(18):
        source = f"#define BUG {student % 9}\n" + (PROGRAMS / "yahtzee.c").read_text()
        Path("class", f"student{student}.c").write_text(source)
    grade = [*SHELL, "grade", "class", "--game", "yahtzee"]
    show_time("grade 18 programs in C / release", *beside_release(grade))


def transcripts():
    pig = ROOT / "docs" / "assignments" / "pig"
    Path("ten").mkdir()
    for number, path in zip(range(10), cycle(sorted(pig.glob("transcripts/*.txt")))):
        shutil.copy(path, f"ten/{number}.txt")
    for language, program, beside_c, beside_old in [
        ("C", PROGRAMS / "pig.c", 2, NO_SLOWER),
        ("Python", pig / "model.py", 2, NO_SLOWER),
        # A die that is made from a fraction is tested by a second run of each transcript. The last
        # release makes no such runs, and in Java they are a quarter of the time.
        ("Java", PROGRAMS / "Pig.java", 8, 1.5),
    ]:
        replay = [*SHELL, "replay", "ten", "--program", str(program)]
        ours, second, old = in_turn(replay, yardstick(), in_release(replay), repeats=7)
        show_time(f"ten transcripts in {language}, with the build / C", ours, second, high=beside_c)
        show_time("the same / release", ours, old, high=beside_old)


def write_stale(games):
    """Write a transcript with a reworded line, between two `...`, for every tenth of the output."""
    table = "addplayer Amy 20; addplayer Ben 25"
    run = f"run {games} --show turns"
    write_log("printed.log", [*SHELL, "--seed", "0", "-c", f"{table}; {run}"])
    turns = [line for line in Path("printed.log").read_text().splitlines()[::10] if "turn" in line]
    stale = "".join(f"{line.replace('turn', 'go')}\n...\n" for line in turns)
    Path("stale.txt").write_text(f"dice> {table}\n...\ndice> {run}\n...\n{stale}")


def replay():
    Path("ours").mkdir()
    Path("theirs").mkdir()
    for number in range(200):
        lines = [f"seed {number}", "addplayer Amy 20", "addplayer Ben 25", "run 3"]
        Path(f"ours/{number}.txt").write_text("".join(f"dice> {line}\n" for line in lines))
        command = shlex.join([*SHELL, "-c", "; ".join(lines)])
        Path(f"theirs/{number}.t").write_text(f"  $ {command}\n")
    measure([*SHELL, "replay", "ours", "--update"])
    # It needs an older rich than import-linter does, so it gets an environment of its own.
    venv.create("rival", with_pip=True)
    subprocess.run(["rival/bin/pip", "install", "--quiet", "prysk==0.20.0"], check=True)
    prysk = ["rival/bin/prysk", "theirs"]
    measure([*prysk, "--interactive", "--yes"], status_wanted=1)
    ours, theirs = in_turn([*SHELL, "replay", "ours"], [*prysk, "--quiet"])
    show_speed("replay 200 short transcripts / prysk", ours, theirs, low=2)
    show_time("replay one / release", *beside_release([*SHELL, "replay", "ours/0.txt"], repeats=11))
    plug_in = [sys.executable, "-m", "pytest", "--quiet", "--dice-transcripts", "ours"]
    show_speed("the 200 through pytest / release", *beside_release(plug_in, repeats=1), low=2)
    updates = []
    for games in (100, 1000):
        write_stale(games)
        updates.append(measure([*SHELL, "replay", "stale.txt", "--update"]))
    show_time("update ten times as much of a stale transcript", updates[1], updates[0], high=12)


def suite():
    costs = []
    for version in ("HEAD", LAST_RELEASE):
        folder = Path(f"clone-{version}")
        subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
        subprocess.run(["git", "-C", folder, "checkout", "--quiet", version], check=True)
        lines = (folder / "README.md").read_text().splitlines()
        command = next(line for line in lines if line.endswith(".venv/bin/pytest"))
        costs.append(measure(["sh", "-c", f"cd {folder} && {command}"]))
    show_speed("the README's test command / release", *costs, low=1.5)


def classes():
    pig = ROOT / "docs" / "assignments" / "pig"

    def grade(students):
        folder = Path(f"class-of-{students}")
        folder.mkdir()
        for student in range(students):
            shutil.copy(
                pig / "model.py", folder / f"s{student}_{100 + student}_{5000 + student}_pig.py"
            )
        return [*SHELL, "grade", str(folder), "--assignment", str(pig / "pig.toml")]

    large, old = beside_release(grade(300), repeats=1)
    show_time("grade 300 small hand-ins / release", large, old)
    show_time("time for ten times the class", large, *in_turn(grade(30)), high=12)


def deciding():
    write_class(Path("big"))
    grade = [*SHELL, "grade", "big/class", "--assignment", "big/hw.toml", "--decide"]
    shown = subprocess.run(grade, input="skip\n" * 300, capture_output=True, text=True, check=True)
    screens = shown.stdout.split("\n--- ")[1:]
    tallest = max(len(screen.splitlines()) for screen in screens)
    detail = f"{len(screens)} looks"
    show("rows of the tallest look in a class of 300", tallest, "", high=24, detail=detail)
    for name, body in [("fast", "pass"), ("slow", "time.sleep(3.1)")]:
        loop = f"import random, time\nrandom.random()\nwhile True:\n    print('On'); {body}\n"
        Path("endless.py").write_text(loop)
        check = [*SHELL, "check", "--assignment", "big/hw.toml", "--program", "endless.py"]
        seconds = measure(check, status_wanted=1).seconds
        show(f"a {name} loop that prints for ever / --timeout", seconds / 10, "x", high=2)


def write_log(name, command):
    with open(name, "wb") as log:
        subprocess.run(command, stdout=log, stderr=subprocess.DEVNULL, check=True)


def checker():
    write_log("small.log", gutsy([20, 25], "run 7200 --show turns"))
    write_log("large.log", gutsy([20, 25], "run 72000 --show turns"))
    Path("hands.dice").write_text("play yahtzee\nab\nce\n" * 10_000)
    write_log("hands.log", [*SHELL, "--seed", "1", "-f", "hands.dice"])
    small, old = beside_release([*SHELL, "check", "small.log"])
    show_speed("check a Gutsy log of 10 MB / release", small, old, low=2.5)
    write_log("rounds.log", gutsy([20, 25], "run 3600 --show rounds"))
    other_form = beside_release([*SHELL, "check", "rounds.log"])
    show_speed("the same with the scores of each round / release", *other_form, low=2)
    show_time("check 10,000 hands / release", *beside_release([*SHELL, "check", "hands.log"]))
    large = measure([*SHELL, "check", "large.log"])
    show_time("time for ten times the log", large, small, high=12)
    detail = f"{large.megabytes:.0f} MB"
    show("memory for ten times the log", large.megabytes / small.megabytes, "x", 0, 1.25, detail)
    Path("noise.log").write_bytes(os.urandom(10**6))
    turns = (f"P{n}'s turn: 1 =0. Accumulated total=0. Throws=1\n" for n in range(12_000))
    Path("crowd.log").write_text("".join(turns))
    (second,) = in_turn(yardstick())
    for name in ("noise.log", "crowd.log"):
        refusal = measure([*SHELL, "check", name], status_wanted=2)
        show_time(f"refuse {name} / C", refusal, second, high=2)


GROUPS = (
    start,
    bulk,
    memory,
    output,
    exact,
    scorecard,
    chances,
    api,
    checker,
    programs,
    transcripts,
    replay,
    classes,
    deciding,
    suite,
)


def main():
    groups = {group.__name__: group for group in GROUPS}
    if not set(sys.argv[1:]) <= set(groups):
        sys.exit(f"the groups are: {' '.join(groups)}")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ.update(DICESHELL_CACHE=f"{scratch}/cache", DICESHELL_STATE=f"{scratch}/state")
        os.environ["DICESHELL_CONFIG"] = f"{scratch}/config"
        for name in sys.argv[1:] or groups:
            groups[name]()
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
