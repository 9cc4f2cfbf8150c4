"""Makes a pytest test of each transcript that `diceshell replay` would find."""

import os
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from diceshell.common.errors import DiceError
from diceshell.transcript.finding import SUFFIXES, has_commands, transcripts_under
from diceshell.transcript.replay import replay_file


def _in_real_folder(path: Path) -> Path:
    """Resolve the symbolic links to folders in a path. A link to a file keeps its own name."""
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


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


def _words_after(option: str, command_line: Sequence[str]) -> set[str]:
    """Return the words that follow the option, up to the next option.

    pytest gives the option only the first path of `--dice-transcripts *.txt`.
    """
    words = set()
    follows_option = False
    for word in command_line:
        if word.startswith("-"):
            follows_option = word.partition("=")[0] == option
        elif follows_option:
            words.add(word)
    return words


def _transcripts_among(path: Path, follows_option: bool) -> list[Path]:
    """Return the transcripts that one of pytest's own paths stands for.

    Such a path may be meant for other tests, such as doctests. So a `.txt` or `.md` file counts
    only if it follows the option or has commands, and any other file only if both are true.
    """
    if path.is_file() and path.suffix.lower() in SUFFIXES:
        return [path] if follows_option or has_commands(path) else []
    if not follows_option or not path.exists() or path.suffix == ".py":
        return []
    return list(filter(has_commands, transcripts_under(path) if path.is_dir() else [path]))


def _transcripts_to_run(config: pytest.Config, option: str) -> list[Path]:
    """Return the transcripts that the option and pytest's own paths name.

    If the option is typed on the command line, its path is relative to the current folder, and all
    its transcripts run. If it comes from the project's settings, its path is relative to the
    project's root. Then, if the user names particular tests, only the transcripts among them run.
    """
    here = config.invocation_params.dir
    command_line = list(map(str, config.invocation_params.args))
    is_typed = any(word.startswith(option) for word in command_line)
    names_tests = config.args_source == config.ArgsSource.ARGS
    wants_all = is_typed or not names_tests
    asked_for = {word: _in_real_folder(here / word.split("::")[0]) for word in config.args}

    def is_asked_for(path: Path) -> bool:
        return any(path.is_relative_to(place) for place in asked_for.values())

    def warn(text: str) -> None:
        config.issue_config_time_warning(pytest.PytestWarning(text), stacklevel=2)

    transcripts = []
    for name in config.getoption(option):
        given = _in_real_folder((here if is_typed else config.rootpath) / name)
        found = [given] if given.is_file() else transcripts_under(given, warn=warn)
        if not found:
            raise DiceError(f"no transcript is under {name}")
        if wants_all and not is_asked_for(given):
            config.args.append(str(given))
        transcripts += [path for path in found if wants_all or is_asked_for(path)]
    after_option = _words_after(option, command_line)
    for word, path in asked_for.items():
        transcripts += _transcripts_among(path, word in after_option)
    return transcripts


class TranscriptPlugin:
    """Adds the transcripts that were asked for to pytest's tests."""

    def __init__(self, config: pytest.Config, option: str) -> None:
        try:
            transcripts = _transcripts_to_run(config, option)
        except DiceError as error:
            raise pytest.UsageError(f"{option}: {error}") from None
        # A dict serves as a set that keeps its order.
        self._transcripts = dict.fromkeys(map(_in_real_folder, transcripts))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, Any, None]:
        """Make ours the only collector of a transcript.

        pytest would also read a named `.txt` file as a doctest, and fail if it is not UTF-8.
        """
        collectors = yield
        if _in_real_folder(file_path) in self._transcripts:
            collectors.force_result([TranscriptCollector.from_parent(parent, path=file_path)])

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
