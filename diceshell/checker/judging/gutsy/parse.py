"""Turns the lines of a Gutsy log into events.

patterns.py recognises single lines. This module handles what depends on the surrounding lines: a
turn that is spread over several lines, rows that belong to a table, the answers to the program's
questions, and the point at which a new run of the program starts.

Throughout, `number` is a line's number in the log. `raw` is the line as printed, and `text` is the
line with each stretch of white space reduced to one space.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from diceshell.checker.judging.gutsy import patterns
from diceshell.checker.judging.gutsy.events import (
    MOST_KEPT,
    Average,
    Banner,
    Event,
    GameHeading,
    Mention,
    Restart,
    Seated,
    Share,
    StatisticsHeading,
    TableHeading,
    TableRow,
    TurnLine,
    Winner,
)
from diceshell.checker.reporting.requirement import NotUnderstood
from diceshell.common.limits import MAX_PLAYERS
from diceshell.common.names import name_key

_MOST_TURN_LINES = 5
# One or more questions, such as "How many players? How many games? ". Piped answers are not
# shown, so the questions run together, and the game's first line may follow on the same line.
_PROMPTS = re.compile(
    r"(?:[^:?]{0,60}?(?:of players|of games|many players|many games|name|to stop|risk)[^:?]{0,40}+"
    r"[:?] ?|player \d++ ?: ?(?!\d))++",
    re.IGNORECASE,
)
# "The winner is AMY" fills the first group, and "AMY wins the game" the second.
_WINNER = re.compile(
    r"\W*+(?:the |game \d++\W*+)?w+i+n+e+r(?: of (?:the )?game(?: \d++)?)?(?: is| was)?"
    r"\W*+(.{1,120})"
    r"|\W*+(.{1,100}?) (?:wins|won|has won|is the winner)(?: (?:the |this )?game(?: \d++)?)?"
    r"(?: with .*)?\W*+",
    re.IGNORECASE,
)
# For example, `***** Winner: AMY *****`.
_EXACT_WINNER = re.compile(r"\*{5} Winner: (.+) \*{5}")
# For example, `wins` or `won`.
_SPEAKS_OF_WINNING = re.compile("w[io]+n", re.IGNORECASE)
_EXACT_HEADING = re.compile(r"Game \d+")
# For example, `Final Table` or `-- Results --`.
_TABLE_TITLE = re.compile(r"\W*+(?:\w++ )?(?:ta\w{1,3}e|tabel|results|standings)\W*+", re.I)
_EXACT_COLUMNS = ("Player Risk Factor Times Won", "Player Risk Factor Turn Points Total")

_HeadingOrResult = Share | Average | Winner | Banner | GameHeading | StatisticsHeading


def _bare_key(name: str) -> str:
    """Return a name's `name_key` without surrounding punctuation: `** Amy **` gives "amy"."""
    return name_key(re.sub(r"^\W+|(?<!\W)\W++$", "", name))


def _continues(parts: list[str], text: str) -> bool:
    """Whether the line `text` continues an unfinished turn, whose lines so far are `parts`."""
    if len(parts) >= _MOST_TURN_LINES or not patterns.CONTINUES_TURN.fullmatch(text):
        return False
    return patterns.heading(0, text) is None


class _Roster:
    """The players seen so far in one run of the program, with the first spelling of each name."""

    def __init__(self) -> None:
        self.spellings: dict[str, str] = {}
        self._by_bare_key: dict[str, str] = {}

    def add(self, name: str) -> str:
        """Remember a name if it is new, and return its first spelling."""
        key = name_key(name)
        if key not in self.spellings and len(self.spellings) <= MOST_KEPT:
            self.spellings[key] = name
            self._by_bare_key.setdefault(_bare_key(name), name)
        return self.spellings.get(key, name)

    def find(self, name: str) -> str | None:
        """Return a known player's first spelling, or None. Decoration is ignored: `** Amy **`."""
        spelling = self.spellings.get(name_key(name))
        if spelling:
            return spelling
        bare = _bare_key(name)
        return self._by_bare_key.get(bare) if bare else None


class Parser:
    """Parses one log from its start. Use a new parser for each pass over a log.

    In winners, averages and table rows, a known player's name is replaced by its first spelling.
    Turns keep the name as printed.
    """

    def __init__(self) -> None:
        self._roster = _Roster()
        self._typed_name = ""
        # These track how far the current run of the program has got.
        self._has_played = False
        self._in_final_results = False
        self._banner_since_turn = False
        # A turn without its sum, total or throws stays "open": the next line may supply them.
        self._open_turn: TurnLine | None = None
        self._open_turn_lines: list[str] = []
        # The table whose rows may come next.
        self._table: TableHeading | None = None
        self._table_has_columns = False

    def events(self, log: Iterable[tuple[int, str]]) -> Iterator[Event]:
        """Yield a log's events, given its numbered lines, which are stripped and not blank."""
        for number, raw in log:
            # Most lines are turns or P figures in the usual form, so those are tried first.
            turn = patterns.exact_turn(number, raw) if self._has_played else None
            if turn:
                if self._open_turn:
                    yield from self._close_turn(self._open_turn)
                yield from self._accept_turn(turn, raw)
                continue
            share = None if self._open_turn else patterns.exact_share(number, raw)
            if share:
                self._table = None
                yield share
                continue
            text = " ".join(raw.split())
            if self._open_turn:
                if _continues(self._open_turn_lines, text):
                    self._extend_turn(self._open_turn, text)
                    continue
                yield from self._close_turn(self._open_turn)
            if self._has_played and not self._in_final_results:
                yield from self._read_output(number, text, is_tidy=raw == text)
            else:
                yield from self._read_outside_play(number, raw, text)
        if self._open_turn:
            yield from self._close_turn(self._open_turn)

    def _read_outside_play(self, number: int, raw: str, text: str) -> Iterator[Event]:
        """Parse a line from before or after the games, which may start with input prompts."""
        questions = self._leading_questions(text)
        if questions:
            raw = text = text.removeprefix(questions)
            yield from self._read_dialogue(number, questions, answer=text)
        turn = patterns.exact_turn(number, raw)
        if turn:
            yield from self._accept_turn(turn, text)
        else:
            yield from self._read_output(number, text, is_tidy=raw == text)

    def _read_output(self, number: int, text: str, is_tidy: bool) -> list[Event]:
        """Parse a line by trying each kind in turn, except the exact turn that callers have tried.

        `is_tidy` says whether the printed line had only single spaces between its words.
        """
        row = self._read_row(number, text)
        if row:
            return [row]
        found = self._read_heading_or_results(number, text)
        if found:
            return self._accept_heading_or_results(found, is_tidy)
        table = self._read_table_title(number, text) or self._read_column_names(number, text)
        if table:
            self._table = table
            return [table]
        turn = patterns.loose_turn(number, text)
        if turn:
            return self._accept_or_open_turn(turn, text)
        mention = self._read_mention(number, text)
        return [mention] if mention else []

    def _restart(self, number: int) -> list[Event]:
        """Forget the players and return a Restart event, unless no turn has been seen yet."""
        if not self._has_played:
            return []
        self._roster = _Roster()
        self._has_played = False
        self._in_final_results = False
        return [Restart(number)]

    # Questions and answers

    def _leading_questions(self, text: str) -> str:
        """Return the questions with which a line starts, or "" if there are none."""
        prompts = _PROMPTS.match(text)
        if not prompts or self._table:
            return ""
        # A player's name can make a line of the game look like a question.
        is_game_line = re.search(r"s turn:|A\(|Winner:", prompts[0])
        return "" if is_game_line else prompts[0]

    def _read_dialogue(self, number: int, questions: str, answer: str) -> Iterator[Event]:
        """Yield the events that follow from a line's questions and the answer to the last one.

        Asking for the number of players starts a new run. A name is remembered until its risk
        factor is typed, and together they make a `Seated` event.
        """
        questions = questions.lower()
        if "players" in questions:
            yield from self._restart(number)
        last_question = questions.rstrip(":? ").rpartition(":")[2]
        if "name" in last_question:
            self._typed_name = answer
        elif self._typed_name and re.search("stop|risk", last_question):
            risk = patterns.whole_number(answer)
            if risk:
                yield Seated(number, self._roster.add(self._typed_name), risk)

    # Turns

    def _accept_or_open_turn(self, turn: TurnLine, text: str) -> list[Event]:
        """Return a complete turn's events. Keep an incomplete turn open, and return no events."""
        if None not in (turn.points, turn.total, turn.throws):
            return self._accept_turn(turn, text)
        self._open_turn = turn
        self._open_turn_lines = [text]
        return []

    def _extend_turn(self, turn: TurnLine, text: str) -> None:
        """Add a line to the open turn, and parse all its lines again as one."""
        self._open_turn_lines.append(text)
        self._open_turn = patterns.loose_turn(turn.line, " ".join(self._open_turn_lines))

    def _close_turn(self, turn: TurnLine) -> list[Event]:
        """Close the open turn, since no more lines belong to it, and return its events."""
        self._open_turn = None
        return self._accept_turn(turn, self._open_turn_lines[0])

    def _accept_turn(self, turn: TurnLine, text: str) -> list[Event]:
        """Return a turn's events, or none if the line was only prose that looked like a turn.

        A turn that comes after the final results starts a new run, so a Restart comes first.
        """
        if len(turn.faces) < 2 and self._is_only_a_sentence(turn, text):
            return []
        restart = self._restart(turn.line) if self._in_final_results else []
        self._roster.add(turn.name)
        if len(self._roster.spellings) > MOST_KEPT:
            raise NotUnderstood(
                f"by line {turn.line} the turns have over {MOST_KEPT} different names, "
                f"and a table seats at most {MAX_PLAYERS}"
            )
        self._has_played = True
        self._banner_since_turn = False
        self._table = None
        return [*restart, turn]

    def _is_only_a_sentence(self, turn: TurnLine, text: str) -> bool:
        """Whether a "turn" of one face or none is prose, like "In a player's turn: 1 ends it"."""
        is_of_a_player = bool(self._roster.find(turn.name)) or "total" in text.lower()
        if turn.faces:
            return not is_of_a_player and bool(re.search(r"[a-z]{2}\W*+$", text))
        has_a_sum = turn.points is not None or re.search(r"= ?\d", text)
        return not (is_of_a_player and has_a_sum)

    # Headings and results

    def _read_heading_or_results(self, number: int, text: str) -> Sequence[_HeadingOrResult]:
        """Parse an A figure, a winner, a heading, or one or more P figures."""
        result = patterns.average(number, text) or self._read_winner(number, text)
        if result:
            return [result]
        shares = patterns.shares(number, text)
        if shares:
            return shares
        heading = patterns.heading(number, text)
        return [heading] if heading else []

    def _accept_heading_or_results(
        self, found: Sequence[_HeadingOrResult], is_tidy: bool
    ) -> list[Event]:
        """Return the events, and track where one run of the program ends and the next begins."""
        self._table = None
        events: list[Event] = []
        for event in found:
            if isinstance(event, Average) and event.name:
                spelling = self._roster.find(event.name) or self._roster.add(event.name)
                event = event._replace(name=spelling)
            elif isinstance(event, StatisticsHeading) and event.final:
                self._in_final_results = True
            elif isinstance(event, Banner):
                self._banner_since_turn = True
            elif isinstance(event, GameHeading):
                events += self._begin_game(event)
            events.append(event if is_tidy else event._replace(exact=False))
        return events

    def _begin_game(self, heading: GameHeading) -> list[Event]:
        """Return a Restart if a game's heading begins a new run, and otherwise nothing."""
        if heading.number <= 1 and (self._in_final_results or self._banner_since_turn):
            return self._restart(heading.line)
        self._in_final_results = False
        return []

    def _read_winner(self, number: int, text: str) -> Winner | None:
        """Parse a line that announces a winner, or return None.

        A loose wording such as `Amy wins the game!` counts only if the name is a known player's.
        The plain `Winner: Bob` counts with any name, so that a wrong name can be reported.
        """
        exact = _EXACT_WINNER.fullmatch(text)
        if exact:
            return Winner(number, True, self._roster.find(exact[1]) or exact[1])
        # `_WINNER` is slow, so rule out most lines with a quick search first.
        if not _SPEAKS_OF_WINNING.search(text):
            return None
        loose = _WINNER.fullmatch(text)
        if not loose:
            return None
        named = loose[1] or loose[2]
        without_remarks = re.split(r" with |[,(!]", named)[0]
        player = self._roster.find(named) or self._roster.find(without_remarks)
        if player:
            return Winner(number, False, player)
        plain = re.fullmatch(r"\W*+winner: ?([^\W\d]++)\W*+", text, re.IGNORECASE)
        return Winner(number, False, plain[1]) if plain else None

    def _read_mention(self, number: int, text: str) -> Mention | None:
        """Parse a line of the final results that starts with a player's name, or return None.

        Lines about the overall winner are skipped, as they are not part of an alphabetical list.
        """
        if not self._in_final_results:
            return None
        if re.search(r"winner|champion|best|most|overall", text, re.IGNORECASE):
            return None
        first_words = re.split(r"['’:(=]| - | \d| [a-z]+\b", text)[0]
        player = self._roster.find(text) or self._roster.find(first_words)
        return Mention(number, player) if player else None

    # Tables

    def _read_table_title(self, number: int, text: str) -> TableHeading | None:
        """Read a title such as `Final Table`."""
        if not _TABLE_TITLE.fullmatch(text):
            return None
        self._table_has_columns = False
        return TableHeading(number, exact=text == "Final Table", of_wins=True)

    def _read_column_names(self, number: int, text: str) -> TableHeading | None:
        """Read a line such as `Player Risk Factor Times Won`."""
        lower = text.lower()
        if not re.fullmatch(r"\W*+(?:players?|names?)\b\D{4,60}", lower):
            return None
        names_wins = bool(re.search(r"won|wins|times|victor", lower))
        follows_title = self._table is not None and not self._table_has_columns
        if not (names_wins or follows_title or re.search(r"risk.*points.*total", lower)):
            return None
        self._table_has_columns = True
        of_wins = names_wins or "total" not in lower
        return TableHeading(number, exact=text in _EXACT_COLUMNS, of_wins=of_wins)

    def _read_row(self, number: int, text: str) -> TableRow | None:
        """Read a player's row of the open table, with or without borders and the risk factor."""
        # A player may be called Game, but this line is a heading all the same.
        if not self._table or _EXACT_HEADING.fullmatch(text):
            return None
        figure_count = 1 if self._table.of_wins else 2
        without_borders = re.sub(r"[|:│]", " ", text)
        for cells in (text, without_borders):
            for has_risk in (True, False):
                row = self._read_cells(number, cells, figure_count, has_risk)
                if row:
                    return row
        return None

    def _read_cells(
        self, number: int, text: str, figure_count: int, has_risk: bool
    ) -> TableRow | None:
        """Parse a table row with one particular set of columns, or return None if it does not fit.

        Args:
            number: The line's number in the log.
            text: The row. It must start with the name of a known player.
            figure_count: How many numbers end the row: 1 for wins, or 2 for a round's scores.
            has_risk: Whether to expect a risk factor between the name and those numbers.
        """
        columns = figure_count + 1 if has_risk else figure_count
        cells = text.rsplit(maxsplit=columns)
        if len(cells) != columns + 1:
            return None
        numbers = tuple(map(patterns.whole_number, cells[1:]))
        if numbers[-1] is None:
            return None
        player = self._roster.find(cells[0])
        if not player:
            return None
        risk = numbers[0] if has_risk else None
        return TableRow(number, player, risk, numbers[-figure_count:])
