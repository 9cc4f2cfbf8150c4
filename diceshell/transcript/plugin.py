"""The pytest plug-in: `pytest --dice-transcripts PATH` makes each transcript a test.

Wherever diceshell is installed, pytest loads this module for every project, whatever pytest's
version. So it only declares the option. The real plug-in, `pytest_items`, is imported only when the
option is used.
"""

import pytest

OPTION = "--dice-transcripts"


def pytest_addoption(parser: "pytest.Parser") -> None:
    """Declare the option."""
    parser.addoption(
        OPTION,
        action="append",
        default=[],
        metavar="PATH",
        help="replay this diceshell transcript, or each one under this folder, as a test",
    )


def pytest_configure(config: "pytest.Config") -> None:
    """Start collecting transcripts, if any are asked for."""
    if not config.getoption(OPTION):
        return
    # This attribute was added in pytest 7.2. In older versions, even the import below may fail.
    if not hasattr(config, "args_source"):
        raise pytest.UsageError(f"{OPTION} needs pytest 7.2 or newer")
    from diceshell.transcript.pytest_items import TranscriptPlugin

    config.pluginmanager.register(TranscriptPlugin(config, OPTION))
