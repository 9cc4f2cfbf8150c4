"""Checks students' dice programs, and grades a whole class of them.

The checker works from a *log*, which is a saved copy of a program's output, or runs the program
itself. A *requirement* is a function that looks at the output and yields *findings*: a pass, a
*fault* (a real mistake) or a *note* (a minor one). A *checklist* collects the findings into a
*report*. A check goes through the folders in this order:

    commands/       `check`, `grade` and `replay --program`, which `cli.py` adds to the shell
    running/        builds a program, confines it, rigs its dice and talks to it
    judging/        reads its output by a game's rules, or compares it with a model solution's
    reporting/      collects the findings, and formats the report
    classroom/      marks a whole class, from a course site's download to its upload
"""

GAMES = {"gutsy": "a race to 101 with one die", "yahtzee": "one hand: five dice, three rolls"}
"""The games whose rules the checker knows, each with a short description."""
MATCHES = {
    "words": "ignore case, spacing and punctuation",
    "facts": "only what the dice change counts, in any words",
    "exact": "every character counts",
    "numbers": "only the numbers must appear, in order",
}
"""The ways to compare a program's output with a transcript, each with a short description."""
TIMEOUT = 10
"""The default time limit for one run of a program, in seconds."""
