"""Checks other people's dice programs, and grades a class of them.

A *requirement* is one function that looks at what a program printed, and yields *findings*. A
*checklist* collects those into a *report*.

What a program is checked against:
    gutsy/, yahtzee/    the rules of those two games
    any_game/           transcripts of a model solution, for any other dice exercise
    assignment.py       a teacher's choice among those, and the points
    exercise.py         what the checker needs to know about a game
    fairness.py         statistical tests of a die

Getting its output:
    logs.py             from a file
    programs.py         by building and playing it
    running/            the compilers, the sandbox, the terminal and the rigged dice
    copying.py          makes the scratch copy of a submission
    archives.py         unpacks a zip or a tar safely
    screen.py, lines.py turn raw output into the lines that a person saw

The verdict:
    requirement.py      requirements and findings
    checklist.py        collects the findings
    cases.py            finds what a requirement's failures have in common
    report.py           the result, as data
    review.py           says whether its mark is certain
    report_text.py      writes it as text, JSON and CSV
    gradescope.py       writes it for Gradescope

A whole class, from a course site's download to its upload, is in classroom/.
"""
