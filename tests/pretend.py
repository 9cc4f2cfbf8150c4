"""Runs a Python program inside the test's own process, for tests of what is made of its output.

A real run takes a process, a terminal and a rig. tests/checker/running tests those.
"""

import builtins
import io
import random
from functools import cache
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from programs import PROGRAMS, edited

from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.by_transcript.format import read_transcripts
from diceshell.checker.judging.by_transcript.updating import update_all
from diceshell.checker.judging.exercise import Given
from diceshell.checker.judging.programs import _judge
from diceshell.checker.running.draws import RANGE, draws_for, face_of
from diceshell.checker.running.run import ENOUGH, PUZZLED, Run
from diceshell.dice import seeded_hand

Program = pytest.importorskip(
    "diceshell.checker.running.program", reason="running a student's program needs a POSIX system"
).Program


class Stopped(BaseException):
    pass


class Console:
    """The screen, the keyboard and the dice of one run."""

    def __init__(self, plan, is_rigged, seed):
        self.plan = plan
        self.run = Run(plan.signs_of_end)
        self.is_rigged = is_rigged and plan.draws is not None
        self.own_dice = random.Random(seed)
        self.started = seed
        self.printed = []
        self.feed(plan.draws or ())

    def feed(self, draws):
        self.draws = chain(draws, draws_for(seeded_hand(0)))

    def time(self):
        return self.started + len(self.run.replies)

    def rand(self):
        if not self.is_rigged:
            return self.own_dice.randrange(RANGE)
        draw = next(self.draws)
        self.run.faces += bytes([face_of(draw)])
        return draw

    def randint(self, low, high):
        self.run.ranges = [*self.run.ranges[:99], (low, high)]
        return low + self.rand() * (high - low + 1) // RANGE

    def randrange(self, low, end):
        return self.randint(low, end - 1)

    def print(self, *words, sep=" ", end="\n"):
        self.printed.append(sep.join(map(str, words)) + end)

    def run_out_of_time(self, ending):
        """Pretend to hang, with the ending "stopped", or to be still printing, with "slow"."""
        self.run.ending = ending
        self.run.why_stopped = "the program hangs"
        self.run.is_out_of_time = True
        raise Stopped

    def flush(self):
        self.run.screen += "".join(self.printed)
        self.printed.clear()

    def input(self, question=""):
        self.print(question, end="")
        self.flush()
        reply = self.plan.responder(self.run)
        if reply is not ENOUGH:
            self.run.add_reply(reply._replace(drawn=len(self.run.faces)))
        if reply is ENOUGH or reply is PUZZLED:
            self.run.ending = reply.topic
            raise Stopped
        if reply.draws:
            self.feed(reply.draws)
        return reply.text


@cache
def compiled(source):
    return compile(source, "program", "exec")


class PretendProgram(Program):
    """The source has `randint`, C's `rand` and `fraction` built in. Its imports are pretend too."""

    def __init__(self, source, arguments=(), is_rigged=True):
        self.source = source
        self.arguments = arguments
        self.is_rigged = is_rigged
        self.runs = []
        self.timeout = 10
        self.built = SimpleNamespace(sources=[], folder=Path())
        self.random = random.Random(0)

    def run_all(self, plans):
        return list(map(self.pretend, plans))

    def pretend(self, plan):
        console = Console(plan, self.is_rigged, self.random.random())
        modules = {
            "random": SimpleNamespace(
                randint=console.randint,
                randrange=console.randrange,
                seed=console.own_dice.seed,
            ),
            "sys": SimpleNamespace(argv=["program", *self.arguments]),
            "os": SimpleNamespace(environ={"DICESHELL_CLOCK": ""}),
            "time": SimpleNamespace(time=console.time),
        }
        own_builtins = {
            "__import__": lambda name, *rest: modules[name],
            "open": lambda name: io.StringIO(str(console.time())),
            "print": console.print,
            "input": console.input,
        }
        names = {
            "rand": console.rand,
            "fraction": lambda: console.rand() / RANGE,
            "randint": console.randint,
            "run_out_of_time": console.run_out_of_time,
            "__name__": "__main__",
        }
        try:
            exec(compiled(self.source), names | {"__builtins__": vars(builtins) | own_builtins})
        except Stopped:
            pass
        except SystemExit as exit:
            console.run.status = exit.code
        except Exception as error:
            console.print(f"Traceback (most recent call last):\n{type(error).__name__}: {error}")
            console.run.status = 1
        console.flush()
        return console.run


def judged(program, game, **given):
    """Return the report on a pretend program. Its clock is pretend too, so nothing waits for it."""
    with (
        patch("diceshell.checker.judging.yahtzee.program.time"),
        patch("diceshell.checker.judging.gutsy.program.time"),
    ):
        return _judge("amy", program, Assignment(game, Given(**given)))


def played(game, flaw="", is_rigged=True, changes=(), **given):
    """Return the report on exercise.py with one flaw, and with each (old, new) of `changes`."""
    source = edited(PROGRAMS / "exercise.py", *changes)
    return judged(PretendProgram(source, [game, flaw], is_rigged), game, **given)


def planted(bug, is_rigged=True, changes=()):
    """Return the report on yahtzee-planted.py with one of its mistakes, or with none for 0."""
    source = edited(PROGRAMS / "yahtzee-planted.py", *changes)
    return judged(PretendProgram(source, [str(bug)], is_rigged), "yahtzee")


class Exercise:
    """A model, and the transcripts that it fills in from drafts such as `"46 y"`."""

    def __init__(self, folder, model, **drafts):
        self.folder = folder
        self.model = model
        for name, draft in drafts.items():
            faces, *answers = draft.split()
            typed = "".join(f"type> {answer}\n" for answer in answers)
            (folder / f"{name}.txt").write_text(f"rig> {faces}\n{typed}")
        results = list(update_all(PretendProgram(model), read_transcripts([folder])))
        assert {result.outcome for result in results} == {"updated"}, results

    @property
    def transcripts(self):
        return {each.path.stem: each for each in read_transcripts([self.folder])}

    def marked(self, *replacements, match="facts", points=None, answers=None, words=None):
        """Return the report on the model with each (old, new) replaced."""
        source = self.model
        for old, new in replacements:
            assert old in source, old
            source = source.replace(old, new)
        assignment = Assignment(transcripts=self.transcripts, match=match, words=words or {})
        assignment = assignment._replace(given=Given(points=points or {}, answers=answers or {}))
        return _judge("amy", PretendProgram(source), assignment)
