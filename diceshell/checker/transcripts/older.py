"""Keeps the transcripts that release 1.2.0 wrote passing against their models.

That release had no terminal. It dropped the commonest escape codes, and kept all other text, even
what was overwritten: `Rolling\\rThrew 4` became `RollingThrew 4`. It also kept the shell's
complaint about a Windows command, which is no longer printed.
"""

import re

from diceshell.checker.running.run import lines_of

_ESCAPE_CODES = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b]*+(?:\x07|\x1b\\)|[(=>]B?)")
_RUBBED_OUT = re.compile(r"[^\x08]\x08 \x08")
_LONGEST_RUBBED = 2_000
COMPLAINT = re.compile(
    r"(?i)(?:/bin/)?sh: (?:1: |line 1: )?"
    r"(?:cls|pause|color|title|mode|chcp|cmd): (?:command )?not found"
)


def lines_as_once_read(output: str) -> list[str]:
    """Return the lines of some output as that release read them."""
    lines = []
    for line in lines_of(output):
        line = _ESCAPE_CODES.sub("", line)
        if "\x08" in line:
            line = line.strip()[:_LONGEST_RUBBED]
        while _RUBBED_OUT.search(line):
            line = _RUBBED_OUT.sub("", line, count=1)
        lines.append(line.replace("\r", ""))
    return lines
