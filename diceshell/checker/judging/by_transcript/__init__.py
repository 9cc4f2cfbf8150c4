"""Checks any dice program against transcripts of a model solution, by feeding both the same dice.

Nothing here knows what a word means. A mark is certain only if the program prints the model's own
words. Any other verdict is a proposal, which a teacher decides by looking at the runs.

Terms used throughout this package:
    model       The teacher's solution. A transcript records what the model printed.
    program     The student's solution, which is compared with the model step by step.
    step        Everything that happens between two typed answers.
    rig         Our replacement for the program's random numbers, which feeds it chosen faces.
    draw        One request for a random number. Each draw takes the next face from the rig.
    figure      A number in the output.
    fact        A figure of the model's that every program must show, such as a score.
    outcome     A result that the model announces in words, such as "You win".
    place       An index into a list, counted from 0.

There are four ways to match output. `words`, `exact` and `numbers` compare it with the expected
lines. `facts` allows any wording, and checks only the facts, the outcomes, and where the program
asks for input and ends.

The transcripts:
    format.py           reads and writes a transcript
    updating.py         runs the model to fill in a transcript's expected output
    blind_spots.py      reports what the transcripts leave untested

Running a program through them:
    answering.py        decides what to type at each question
    attempt.py          records one run, and how it differs from the transcript
    playing.py          makes the runs, and retries to allow for harmless differences
    reach.py            detects a program whose dice the rig does not control

Judging under `words`, `exact` and `numbers`:
    comparing.py        decides whether output matches the expected lines
    by_lines.py         finds the first line that differs in each step
    phrases.py          applies a teacher's list of right and wrong phrases

Judging under `facts`:
    sentences.py        splits output into sentences and numbers
    facts.py            learns which of the model's numbers are facts
    outcomes.py         learns which of the model's sentences are outcomes
    figures.py          lines a program's numbers up with the model's
    announcements.py    compares what a program prints at the outcomes
    by_facts.py         combines those checks, and checks where the program asks and ends

The verdict:
    checks.py           turns each transcript into a requirement
    certainty.py        decides whether a pass is certain
    explaining.py       shows a difference to the student
    showing.py          shows the runs to the teacher
"""
