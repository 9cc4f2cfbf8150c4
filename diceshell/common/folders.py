"""Where the shell keeps its own files. platformdirs would slow the start, so it comes late."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Return the folder of what can be worked out again: the user's own, or DICESHELL_CACHE."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("DICESHELL_CACHE") or user_cache_path("diceshell")).absolute()


def config_folder() -> Path:
    """Return the folder of startup.dice: the user's own, or DICESHELL_CONFIG."""
    from platformdirs import user_config_path

    return Path(os.environ.get("DICESHELL_CONFIG") or user_config_path("diceshell")).absolute()


def startup_file() -> Path:
    """Return the script that a person's prompt runs first."""
    return config_folder() / "startup.dice"


def state_folder() -> Path:
    """Return the folder of history, games and records: the user's own, or DICESHELL_STATE."""
    from platformdirs import user_state_path

    return Path(os.environ.get("DICESHELL_STATE") or user_state_path("diceshell")).absolute()
