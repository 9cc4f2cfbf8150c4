"""Builds and runs other people's programs, and answers their questions. It knows no game.

Building:
    building.py         finds the programs in a submission
    languages/          compiles each language
    file_names.py       lets a program spell its own files as Windows does
    scratch.py          makes the folders in which all this happens
    sandbox/            keeps the compiler and the program inside those

Running, from the outside in:
    program.py          runs a program many times, each time afresh
    conversation.py     is one run: it listens, answers, and ends the program at a limit
    process.py          is the process on its pseudo-terminal
    waiting.py          asks Linux whether it waits for an answer
    limits.py           starts it with limits on its resources
    leftovers.py        ends whatever it leaves running
    small_talk.py       answers menus and pauses

The dice:
    draws.py            turns faces into random numbers
    rig.py              feeds those through a pipe, which the pieces in support/ read
    wasted_draws.py     makes up for draws that are never shown

The result:
    run.py              is the record of one run
    crashes.py          finds the line of source on which it crashed
    checks.py           has the requirements that every program must meet
"""
