"""Writes a class of 300, with ten behaviours in thirty wordings, and its assignment.

To decide it yourself:

    python tests/benchmarks/big_class.py trial
    diceshell grade trial/class --assignment trial/hw.toml --decide
"""

import subprocess
import sys
from itertools import product
from pathlib import Path

PROGRAM = """\
import random
print("{banner}")
total = 0
while True:
    die = random.randint(1, 6)
    print(f"{threw}")
    if die == 1:
        print("{lose}")
        break
    total += die
    print(f"{total}")
    if total >= 12:
        print("{win}")
        break
    if input("{again} ") != "y":
        print("{stop}")
        break
"""
DRAFTS = {"exact": "66 y", "short": "653 y y", "fall": "1", "slip": "241 y y", "rest": "3 n"}
# The first of each is the model's.
FIGURES = [
    ("Climb to 12.", "Threw {die}", "Total {total}", "Again?"),
    ("Week 3", "You rolled a {die}!", "You now have {total} of 12 points.", "More (y/n)?"),
    ("*** DICE ***", "Die: {die}", "Sum so far: {total}", "Go on?"),
    ("Will you win?", "It shows {die}.", "That makes {total}.", "Another throw?"),
    ("Hallo!", "Wurf {die}", "Summe {total}", "Weiter?"),
]
ENDINGS = [
    ("You win", "You lose", "You stop"),
    ("Not bad, you won!", "Bad luck.", "Goodbye."),
    ("WINNER", "Game lost", "You gave up"),
    ("The top!", "A fall.", "Farewell."),
    ("Well done. You win!", "Sorry, you lose.", "You stop here."),
    ("Gewonnen", "Verloren", "Aufgegeben"),
]
BEHAVIOURS = {
    "right": [],
    "needs-13": [(">= 12", "> 12")],
    "stops-at-11": [(">= 12", ">= 11")],
    "forgets": [("total += die", "total = die")],
    "no-total": [('print(f"{total}")', "pass")],
    "swapped": [("{win}", "{swap}"), ("{lose}", "{win}"), ("{swap}", "{lose}")],
    "seven-faces": [("randint(1, 6)", "randint(0, 6)")],
    "crashes": [('print("{win}")', "print(totl)")],
    "asks-name": [("total = 0", 'total = 0; input("Your name? ")')],
    "no-build": [("while True:", "while True")],
}


def source(changes, figures, endings):
    text = PROGRAM
    for old, new in changes:
        text = text.replace(old, new)
    names = ("banner", "threw", "total", "again", "win", "lose", "stop")
    return text.format(**dict(zip(names, (*figures, *endings), strict=True)))


def write_class(folder):
    """Write hw.toml, tests/ and class/, whose files are named after their behaviours."""
    for name in ("class", "tests"):
        (folder / name).mkdir(parents=True)
    (folder / "hw.toml").write_text('transcripts = "tests"\nmatch = "facts"\n')
    (folder / "model.py").write_text(source([], FIGURES[0], ENDINGS[0]))
    for name, draft in DRAFTS.items():
        faces, *answers = draft.split()
        lines = [f"rig> {faces}", *(f"type> {answer}" for answer in answers)]
        (folder / "tests" / f"{name}.txt").write_text("\n".join(lines))
    update = ["replay", "tests", "--update", "--program", "model.py"]
    subprocess.run(
        [sys.executable, "-m", "diceshell", *update], cwd=folder, check=True, capture_output=True
    )
    for behaviour, changes in BEHAVIOURS.items():
        for number, wording in enumerate(product(FIGURES, ENDINGS)):
            (folder / "class" / f"{behaviour}-{number:02}.py").write_text(source(changes, *wording))


if __name__ == "__main__":
    write_class(Path(sys.argv[1]))
