"""Checks any dice program against transcripts of a model solution, by feeding both the same dice.

The transcripts:
    format.py           reads and writes one
    updating.py         has the model solution fill one in
    blind_spots.py      tells a teacher what they leave untested

Running a program through them:
    attempt.py          one run, and where it first went wrong
    playing.py          makes the runs, and allows for wasted draws and for a coin
    reach.py            says when the rig did not reach the program's dice

Judging under `words`, `exact` and `numbers`:
    comparing.py        says whether output fits expected lines
    by_lines.py         finds the first line that does not

Judging under `facts`:
    sentences.py        cuts output into sentences and numbers
    facts.py            learns which of the model's numbers are facts
    outcomes.py         learns the model's outcomes
    scenes.py           finds the numbers that a program fails to show
    announcements.py    reads how a program announces the outcomes
    by_facts.py         finds the first fact that is missing or wrong

The verdict:
    checks.py           makes a requirement of each transcript
    explaining.py       turns a difference into a fault that a student can follow
    opinions.py         second opinions, for a teacher's review
"""
