"""Reads a program's output by a game's rules, or compares it with a model solution's.

Where a check starts:
    assignment.py       the teacher's file, which picks a game or transcripts and sets the points
    programs.py         checks a program, which `running/` builds and runs
    logs.py             checks a saved copy of a program's output

What the output is judged by:
    gutsy/, yahtzee/    the rules of those two games
    exercise.py         what the checker needs to know about such a game
    fairness.py         statistical tests of a die
    by_transcript/      transcripts of a model solution, for any other dice exercise
"""
