"""Confines a student's program, and the compiler that reads it, to a few folders.

access.py       says what a command may read and write, and where the system's files are
starting.py     starts a command with only that access, and proves that this works
linux.py        does so with Landlock
macos.py        does so with sandbox-exec
"""
