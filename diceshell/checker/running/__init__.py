"""Builds and runs students' programs, and answers their questions. It knows nothing of any game.

A *run* is one execution of a program, and its *screen* is everything printed and typed in it. A
*draw* is one random number that the program asks for. The *rig* replaces the program's random
number generator, so that the checker chooses the draws, and therefore the dice.

Building:
    copying.py          makes the scratch copy of a submission
    archives.py         unpacks a zip or a tar safely
    building.py         finds the programs in a submission
    languages/          compiles each language
    file_names.py       lets a program refer to its own files as it could on Windows
    scratch.py          makes the temporary folders for building and running
    sandbox/            confines the compiler and the program to those folders

Running, from the outside in:
    program.py          runs a program many times, each time in a fresh copy
    conversation.py     drives one run: reads the output, types answers and enforces limits
    process.py          starts the process on a pseudo-terminal
    waiting.py          asks Linux whether the process is waiting for input
    limits.py           starts a command with resource limits
    leftovers.py        kills any processes that a program leaves running
    small_talk.py       answers menus, pauses and "Play again?"

The dice:
    draws.py            turns faces into draws
    rig.py              feeds draws into a pipe, which the code in support/ reads
    wasted_draws.py     allows for draws that a program makes but never shows

The result:
    run.py              holds the record of one run
    screen.py, lines.py turn raw output into the lines that a person saw
    crashes.py          finds the line of source on which a run crashed
    checks.py           has the requirements that every program must meet
"""
