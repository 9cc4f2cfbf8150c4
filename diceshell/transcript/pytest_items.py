"""Makes a pytest test of each transcript that `diceshell replay` would find."""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from diceshell.transcript.format import transcripts_under
from diceshell.transcript.replay import replay_file


def _in_real_folder(path: Path) -> Path:
    """Resolve symbolic links in a path's folder, but not in its file name."""
    return path.parent.resolve() / path.name


class TranscriptItem(pytest.Item):
    """A pytest test that replays one transcript."""

    def runtest(self) -> None:
        """Replay the transcript, and fail with the diff if it does not match."""
        result = replay_file(self.path)
        if result.outcome != "passed":
            pytest.fail(result.report, pytrace=False)
        for warning in result.warnings:
            self.warn(pytest.PytestWarning(warning))

    def reportinfo(self) -> tuple[Path, int, str]:
        """Name the test in reports."""
        return self.path, 0, f"transcript {self.path.name}"


class TranscriptCollector(pytest.File):
    """Collects a transcript file as a single test."""

    def collect(self) -> Iterator[pytest.Item]:
        """Yield the test."""
        yield TranscriptItem.from_parent(self, name="replay")


class TranscriptPlugin:
    """Finds the transcripts that the option names, and adds them to pytest's tests.

    If the option is typed on the command line, its path is relative to the current folder, and all
    its transcripts run. If it comes from the project's settings, its path is relative to the
    project's root. Then, if the user names particular tests, only the transcripts among them run.
    """

    def __init__(self, config: pytest.Config, option: str) -> None:
        here = config.invocation_params.dir
        typed = any(str(word).startswith(option) for word in config.invocation_params.args)
        names_tests = config.args_source == config.ArgsSource.ARGS
        wants_all = typed or not names_tests
        base = here if typed else config.rootpath
        asked_for = [(here / word.split("::")[0]).resolve() for word in config.args]

        def is_asked_for(path: Path) -> bool:
            return any(path.is_relative_to(place) for place in asked_for)

        # A dict serves as a set that keeps its order.
        self._transcripts: dict[Path, None] = {}
        for name in config.getoption(option):
            given = (base / name).resolve()
            found = [given] if given.is_file() else transcripts_under(given)
            if not found:
                raise pytest.UsageError(f"{option}: no transcript (*.txt) is under {name}")
            if wants_all and not is_asked_for(given):
                config.args.append(str(given))
            for path in found:
                if wants_all or is_asked_for(path):
                    self._transcripts[path] = None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        """Return a collector if a file that pytest has found is one of our transcripts."""
        if _in_real_folder(file_path) in self._transcripts:
            return TranscriptCollector.from_parent(parent, path=file_path)
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        """Add the transcripts that pytest missed because it skips their folder, such as `build`."""
        ours = (item for item in items if isinstance(item, TranscriptItem))
        collected = {_in_real_folder(item.path) for item in ours}
        for path in self._transcripts:
            if path not in collected:
                nodeid = Path(os.path.relpath(path, session.config.rootpath)).as_posix()
                collector = TranscriptCollector.from_parent(session, path=path, nodeid=nodeid)
                items.extend(collector.collect())
