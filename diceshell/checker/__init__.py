"""Checks students' dice programs, and grades a whole class of them.

The checker works from a *log*, which is a saved copy of a program's output, or runs the program
itself. A *requirement* is a function that looks at the output and yields *findings*: a pass, a
*fault* (a real mistake) or a *note* (a minor one). A *checklist* collects the findings into a
*report*.

What a program is checked against:
    gutsy/, yahtzee/    the rules of those two games
    any_game/           transcripts of a model solution, for any other dice exercise
    assignment.py       the teacher's file, which picks a game or transcripts and sets the points
    exercise.py         what the checker needs to know about a game
    fairness.py         statistical tests of a die

Getting the program's output:
    logs.py             reads it from a file
    programs.py         builds and runs the program
    running/            the compilers, the sandbox, the terminal and the rigged dice
    copying.py          makes the scratch copy of a submission
    archives.py         unpacks a zip or a tar safely
    screen.py, lines.py turn raw output into the lines that a person saw

The verdict:
    requirement.py      requirements and findings
    checklist.py        collects the findings
    cases.py            finds what a requirement's failures have in common
    report.py           the result, as data
    review.py           decides whether a teacher needs to review the mark
    report_text.py      formats a report as text, JSON and CSV
    gradescope.py       formats a report for Gradescope

classroom/ grades a whole class, from a course site's download to the upload of the marks.
"""
