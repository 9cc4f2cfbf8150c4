"""The pytest plug-in: `pytest --dice-transcripts DIR` makes each transcript a test.

pytest loads this into every project, so without the option it does nothing and imports nothing.
"""

from collections.abc import Iterator
from pathlib import Path

import pytest

_OPTION = "--dice-transcripts"
_TRANSCRIPTS = pytest.StashKey[frozenset[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    """Declare the option."""
    parser.addoption(
        _OPTION,
        action="append",
        default=[],
        metavar="DIR",
        help="replay each diceshell transcript (*.txt) under DIR as a test",
    )


def pytest_configure(config: pytest.Config) -> None:
    """Find the transcripts, and add their folders to what pytest collects.

    An option that stands in the project's settings is read from the project's root, and gives
    way when particular tests are asked for.
    """
    typed = any(str(argument).startswith(_OPTION) for argument in config.invocation_params.args)
    here = config.invocation_params.dir
    given = [(here / argument.split("::")[0]).resolve() for argument in config.args]
    found: list[Path] = []
    for name in config.getoption(_OPTION):
        from diceshell.transcript.replay import transcripts_under

        folder = ((here if typed else config.rootpath) / name).resolve()
        transcripts = [folder] if folder.is_file() else transcripts_under(folder)
        if not transcripts:
            raise pytest.UsageError(f"{_OPTION}: no transcript (*.txt) is under {name}")
        found += transcripts
        wanted = typed or config.args_source != config.ArgsSource.ARGS
        if wanted and not any(folder.is_relative_to(path) for path in given):
            config.args.append(str(folder))
    config.stash[_TRANSCRIPTS] = frozenset(path.resolve() for path in found)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Claim the transcripts."""
    transcripts = parent.config.stash[_TRANSCRIPTS]
    if transcripts and file_path.resolve() in transcripts:
        return TranscriptFile.from_parent(parent, path=file_path)
    return None


class TranscriptFile(pytest.File):
    """A transcript, which holds one test."""

    def collect(self) -> Iterator[pytest.Item]:
        """Yield the test."""
        yield TranscriptItem.from_parent(self, name="replay")


class TranscriptItem(pytest.Item):
    """The replay of one transcript."""

    def runtest(self) -> None:
        """Replay it, and fail with the diff."""
        from diceshell.transcript.replay import replay_file

        result = replay_file(self.path)
        if result.outcome != "passed":
            pytest.fail(result.report, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        """Name the test in reports."""
        return self.path, 0, f"transcript {self.path.name}"
