"""The languages that students may write in.

language.py                 defines what the checker needs to know about a language
c.py, java.py, python.py    each describe one language
tools.py                    has the helper functions that their builds share
"""

from pathlib import Path

from diceshell.checker.running.languages.c import C
from diceshell.checker.running.languages.java import JAVA
from diceshell.checker.running.languages.language import Language
from diceshell.checker.running.languages.python import PYTHON

LANGUAGES = (C, JAVA, PYTHON)


def language_of(path: Path) -> Language | None:
    """Return the language of a source file, judging by its suffix, or None if it is not one."""
    return next((each for each in LANGUAGES if path.suffix.lower() in each.suffixes), None)
