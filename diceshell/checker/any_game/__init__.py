"""Checks any dice program against transcripts of a model solution, by feeding both the same dice.

A *step* is all that happens between two answers. A program is compared with the model step by step.

The transcripts:
    format.py           reads and writes one
    updating.py         has the model solution fill one in
    blind_spots.py      tells a teacher what they leave untested

Running a program through them:
    answering.py        decides what to type at each question
    attempt.py          is one run, with the ways in which it differs from the transcript
    playing.py          makes the runs, and tries again where a program only has other habits
    reach.py            says when the rig did not reach the program's dice

Judging under `words`, `exact` and `numbers`:
    comparing.py        says whether output fits expected lines
    by_lines.py         finds the lines that do not

Judging under `facts`:
    sentences.py        cuts output into sentences and numbers
    facts.py            learns which of the model's numbers any program must show
    outcomes.py         learns the model's outcomes, such as "You win"
    figures.py          compares a program's numbers with the model's
    announcements.py    compares its words for the outcomes with the model's
    by_facts.py         puts those together, and checks where the program asks and ends

The verdict:
    checks.py           makes a requirement of each transcript
    explaining.py       shows a difference, with the model's output beside the program's
"""
