"""Runs a Python program inside the test's own process, for tests of what is made of its output.

A real run takes a process, a terminal and a rig. tests/checker/running tests those.
"""

import builtins
from itertools import chain
from pathlib import Path
from types import SimpleNamespace

from diceshell.checker.assignment import Assignment
from diceshell.checker.programs import _judge
from diceshell.checker.running.draws import RANGE, draws_for, face_of
from diceshell.checker.running.program import Program
from diceshell.checker.running.run import ENOUGH, PUZZLED, Run
from diceshell.checker.transcripts.format import read_transcripts
from diceshell.checker.transcripts.updating import update_all
from diceshell.dice import seeded_hand


class Stopped(BaseException):
    pass


class PretendProgram(Program):
    """The source has `print`, `input`, `randint` and C's `rand`, without any import."""

    def __init__(self, source):
        self.source = source
        self.runs = []
        self.built = SimpleNamespace(sources=[], folder=Path())
        self.times_run = 0

    def try_all(self, plans):
        return list(map(self.pretend, plans))

    def pretend(self, plan):
        self.times_run += 1
        run = Run()
        draws = chain(plan.draws, draws_for(seeded_hand(0)))

        def rand():
            draw = next(draws)
            run.faces += bytes([face_of(draw)])
            return draw

        def show(*words, end="\n"):
            run.screen += " ".join(map(str, words)) + end

        def ask(question=""):
            show(question, end="")
            reply = plan.responder(run)
            if reply is not ENOUGH:
                run.add_reply(reply._replace(drawn=len(run.faces)))
            if reply is ENOUGH or reply is PUZZLED:
                run.ending = reply.topic
                raise Stopped
            return reply.text

        names = {
            "__builtins__": builtins,
            "print": show,
            "input": ask,
            "rand": rand,
            "randint": lambda low, high: low + rand() * (high - low + 1) // RANGE,
        }
        try:
            exec(self.source, names)
        except Stopped:
            pass
        except Exception as error:
            show(f"Traceback (most recent call last):\n{type(error).__name__}: {error}")
            run.status = 1
        return run


class Exercise:
    """A model, and the transcripts that it fills in from drafts such as `"46 y"`."""

    def __init__(self, folder, model, **drafts):
        self.folder = folder
        self.model = model
        for name, draft in drafts.items():
            faces, *answers = draft.split()
            typed = "".join(f"type> {answer}\n" for answer in answers)
            (folder / f"{name}.txt").write_text(f"rig> {faces}\n{typed}")
        results = update_all(PretendProgram(model), read_transcripts([folder]))
        assert {result.outcome for result in results} == {"updated"}, results

    @property
    def transcripts(self):
        return {each.path.stem: each for each in read_transcripts([self.folder])}

    def marked(self, *replacements, match="facts", points=None):
        """Return the report on the model with each (old, new) replaced."""
        source = self.model
        for old, new in replacements:
            assert old in source, old
            source = source.replace(old, new)
        assignment = Assignment(transcripts=self.transcripts, match=match)
        assignment = assignment._replace(given=assignment.given._replace(points=points or {}))
        return _judge("amy", PretendProgram(source), assignment)
