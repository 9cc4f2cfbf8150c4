"""Where the shell keeps its own files. platformdirs would slow the start, so it comes late."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Return the folder of what can be worked out again: the user's own, or DICESHELL_CACHE."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("DICESHELL_CACHE") or user_cache_path("diceshell")).absolute()


def state_folder() -> Path:
    """Return the folder of history, games and records: the user's own, or DICESHELL_STATE."""
    from platformdirs import user_state_path

    return Path(os.environ.get("DICESHELL_STATE") or user_state_path("diceshell")).absolute()
