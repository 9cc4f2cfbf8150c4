"""The pytest plug-in: `pytest --dice-transcripts PATH` makes each transcript a test.

pytest of any version loads this into every project. So it only declares the option, and loads
the real plug-in, `pytest_items`, when that is given.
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
        help="replay this diceshell transcript, or each one (*.txt) under this folder, as a test",
    )


def pytest_configure(config: "pytest.Config") -> None:
    """Start collecting transcripts, if any are asked for."""
    if not config.getoption(OPTION):
        return
    # pytest 7.2 brought this attribute. In older ones, even the import below may fail.
    if not hasattr(config, "args_source"):
        raise pytest.UsageError(f"{OPTION} needs pytest 7.2 or newer")
    from diceshell.transcript.pytest_items import TranscriptPlugin

    config.pluginmanager.register(TranscriptPlugin(config, OPTION))
