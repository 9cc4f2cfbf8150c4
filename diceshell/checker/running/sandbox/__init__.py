"""Confines a student's program, and the compiler that reads it, to a few folders.

access.py       describes what a command may read and write, and lists the system's files
starting.py     starts a command with only that access, and tests that the sandbox works
linux.py        implements the sandbox with Landlock
seccomp.py      adds a filter on Linux, for what Landlock does not stop
macos.py        implements the sandbox with sandbox-exec
"""
