"""The languages that students may write in.

language.py                 is what the checker needs to know about one
c.py, java.py, python.py    each describe one
tools.py                    is what their builds share
"""

from pathlib import Path

from diceshell.checker.running.languages.c import C
from diceshell.checker.running.languages.java import JAVA
from diceshell.checker.running.languages.language import Language
from diceshell.checker.running.languages.python import PYTHON

LANGUAGES = (C, JAVA, PYTHON)


def language_of(path: Path) -> Language | None:
    """Return the language of a source, by its name."""
    return next((each for each in LANGUAGES if path.suffix.lower() in each.suffixes), None)
