"""Turns the lines of a Gutsy log into events. A line's meaning may depend on its neighbours."""

import re
from collections.abc import Generator, Iterable, Iterator, Sequence

from diceshell.checker.gutsy import patterns
from diceshell.checker.gutsy.events import (
    MOST_KEPT,
    Average,
    Banner,
    Event,
    GameHeading,
    Mention,
    Restart,
    Row,
    Seated,
    Share,
    StatisticsHeading,
    TableHeading,
    TurnLine,
    Winner,
)
from diceshell.checker.requirement import NotUnderstood
from diceshell.common.limits import MAX_PLAYERS
from diceshell.common.names import name_key

_MOST_TURN_LINES = 5
_PROMPTS = re.compile(
    r"(?:[^:?]{0,60}?(?:of players|of games|many players|many games|name|to stop|risk)[^:?]{0,40}+"
    r"[:?] ?|player \d++ ?: ?(?!\d))++",
    re.IGNORECASE,
)
_WINNER = re.compile(
    r"\W*+(?:the |game \d++\W*+)?w+i+n+e+r(?: of (?:the )?game(?: \d++)?)?(?: is| was)?"
    r"\W*+(.{1,120})"
    r"|\W*+(.{1,100}?) (?:wins|won|has won|is the winner)(?: (?:the |this )?game(?: \d++)?)?"
    r"(?: with .*)?\W*+",
    re.IGNORECASE,
)
_TABLE_TITLE = re.compile(r"\W*+(?:\w++ )?(?:ta\w{1,3}e|tabel|results|standings)\W*+", re.I)
_EXACT_COLUMNS = ("Player Risk Factor Times Won", "Player Risk Factor Turn Points Total")


def _bare_key(name: str) -> str:
    """Return a name's key without the decoration around it."""
    return name_key(re.sub(r"^\W+|(?<!\W)\W++$", "", name))


def _continues(parts: list[str], text: str) -> bool:
    """Whether a line gives more of a turn whose earlier lines left something out."""
    more = len(parts) < _MOST_TURN_LINES and patterns.CONTINUES_TURN.fullmatch(text)
    return bool(more and not patterns.heading(0, text))


class Parser:
    """Reads one log from its start. Each player is always given the same spelling."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._bare_names: dict[str, str] = {}
        self._typed_name = ""
        self._played = self._closed = self._announced = False
        self._table: TableHeading | None = None
        self._has_columns = False

    def events(self, log: Iterable[tuple[int, str]]) -> Iterator[Event]:
        """Yield the events of numbered lines that are stripped and not blank."""
        open_turn: TurnLine | None = None
        parts: list[str] = []
        for number, raw in log:
            turn = patterns.exact_turn(number, raw) if self._played else None
            text = raw if turn else " ".join(raw.split())
            if open_turn and not turn and _continues(parts, text):
                parts.append(text)
                open_turn = patterns.loose_turn(open_turn.line, " ".join(parts))
                continue
            if open_turn:
                yield from self._turn(open_turn, parts[0])
                open_turn = None
            if turn is None and not self._in_play:
                text = yield from self._dialogue(number, text)
                raw = raw if text == " ".join(raw.split()) else text
                turn = patterns.exact_turn(number, raw)
            if turn is None and (events := self._other_line(number, text, raw == text)):
                yield from events
            elif turn := turn or patterns.loose_turn(number, text):
                if None in turn:
                    open_turn, parts = turn, [text]
                else:
                    yield from self._turn(turn, text)
            elif self._closed and (name := self._name_at_start(text)):
                yield Mention(number, name)
        if open_turn:
            yield from self._turn(open_turn, parts[0])

    @property
    def _in_play(self) -> bool:
        """Whether games are under way, so that no question can be expected."""
        return self._played and not self._closed

    def _restart(self, number: int) -> list[Event]:
        """Forget the players, if any have played."""
        if not self._played:
            return []
        self._names, self._bare_names, self._played, self._closed = {}, {}, False, False
        return [Restart(number)]

    def _dialogue(self, number: int, text: str) -> Generator[Event, None, str]:
        """Yield what a line's questions and answers tell, and return what follows them."""
        prompts = _PROMPTS.match(text)
        if not prompts or self._table or re.search(r"s turn:|A\(|Winner:", prompts[0]):
            return text
        asked, answer = prompts[0].lower().rstrip(":? ").rpartition(":")[2], text[prompts.end() :]
        if "players" in prompts[0].lower():
            yield from self._restart(number)
        if "name" in asked:
            self._typed_name = answer
        elif (
            re.search("stop|risk", asked)
            and self._typed_name
            and (risk := patterns.whole_number(answer))
        ):
            yield Seated(number, self._spelling(self._typed_name), risk)
        return answer

    def _spelling(self, name: str) -> str:
        """Return the first spelling of this name, which is remembered if it is new."""
        if name_key(name) not in self._names and len(self._names) <= MOST_KEPT:
            self._names[name_key(name)] = name
            self._bare_names.setdefault(_bare_key(name), name)
        return self._names.get(name_key(name), name)

    def _known(self, name: str) -> str | None:
        """Return the player whom a name, perhaps decorated, means."""
        if (known := self._names.get(name_key(name))) or not (bare := _bare_key(name)):
            return known
        return self._bare_names.get(bare)

    def _turn(self, turn: TurnLine, text: str) -> list[Event]:
        """Return the events of a turn, or none if it was only a sentence about turns."""
        of_a_player = self._known(turn.name) or "total" in text.lower()
        garbled = of_a_player and (turn.points is not None or re.search(r"= ?\d", text))
        sentence = len(turn.faces) == 1 and not of_a_player and re.search(r"[a-z]{2}\W*+$", text)
        if sentence or not (turn.faces or garbled):
            return []
        restart = self._restart(turn.line) if self._closed else []
        self._spelling(turn.name)
        if len(self._names) > MOST_KEPT:
            raise NotUnderstood(
                f"by line {turn.line} the turns have over {MOST_KEPT} different names, "
                f"and a table seats at most {MAX_PLAYERS}"
            )
        self._played, self._announced, self._table = True, False, None
        return [*restart, turn]

    def _other_line(self, number: int, text: str, tidy: bool) -> list[Event]:
        """Return the events of a line that is not a turn. `tidy` says its spaces were single."""
        if self._table and not re.fullmatch(r"Game \d+", text) and (row := self._row(number, text)):
            return [row]
        found: Sequence[Share | Average | Winner | Banner | GameHeading | StatisticsHeading]
        if single := patterns.average(number, text) or self._winner(number, text):
            found = [single]
        elif not (found := patterns.shares(number, text)):
            heading = patterns.heading(number, text)
            if heading is None:
                return self._table_start(number, text)
            found = [heading]
        self._table = None
        return [
            event
            for line in found
            for event in self._track_runs(line if tidy else line._replace(exact=False))
        ]

    def _track_runs(self, event: Event) -> list[Event]:
        """Track where one run of the program ends and the next begins."""
        if isinstance(event, Average) and event.name:
            return [event._replace(name=self._known(event.name) or self._spelling(event.name))]
        if isinstance(event, StatisticsHeading) and event.final:
            self._closed = True
        elif isinstance(event, Banner):
            self._announced = True
        elif isinstance(event, GameHeading):
            if event.number <= 1 and (self._closed or self._announced):
                return [*self._restart(event.line), event]
            self._closed = False
        return [event]

    def _winner(self, number: int, text: str) -> Winner | None:
        """Read the naming of a winner. Unless it plainly is one, the name must be a player's."""
        if match := re.fullmatch(r"\*{5} Winner: (.+) \*{5}", text):
            return Winner(number, True, self._known(match[1]) or match[1])
        match = _WINNER.fullmatch(text) if re.search("w[io]+n", text, re.IGNORECASE) else None
        if not match:
            return None
        named = match[1] or match[2]
        name = self._known(named) or self._known(re.split(r" with |[,(!]", named)[0])
        if not name and (plain := re.fullmatch(r"\W*+winner: ?([^\W\d]++)\W*+", text, re.I)):
            name = plain[1]
        return Winner(number, False, name) if name else None

    def _name_at_start(self, text: str) -> str | None:
        """Return the player with whose name a line starts, unless it is about who won most."""
        if re.search(r"winner|champion|best|most|overall", text, re.IGNORECASE):
            return None
        return self._known(text) or self._known(re.split(r"['’:(=]| - | \d| [a-z]+\b", text)[0])

    def _table_start(self, number: int, text: str) -> list[Event]:
        """Read a table's title, or its line of column names."""
        lower, titled = text.lower(), self._table is not None and not self._has_columns
        if _TABLE_TITLE.fullmatch(text):
            self._table = TableHeading(number, text == "Final Table", True)
            self._has_columns = False
            return [self._table]
        if not re.fullmatch(r"\W*+(?:players?|names?)\b\D{4,60}", lower):
            return []
        of_wins = bool(re.search(r"won|wins|times|victor", lower))
        if not of_wins and not (titled or re.search(r"risk.*points.*total", lower)):
            return []
        self._table = TableHeading(number, text in _EXACT_COLUMNS, of_wins or "total" not in lower)
        self._has_columns = True
        return [self._table]

    def _row(self, number: int, text: str) -> Row | None:
        """Read a player's row of the open table, with or without the risk factor."""
        figures = 1 if self._table and self._table.of_wins else 2
        for cells in (text, re.sub(r"[|:│]", " ", text)):
            for width in (figures + 1, figures):
                name, *rest = cells.rsplit(None, width) or [""]
                numbers = tuple(map(patterns.whole_number, rest))
                if len(rest) == width and numbers[-1] is not None and (known := self._known(name)):
                    risk = numbers[0] if width > figures else None
                    return Row(number, known, risk, numbers[-figures:])
        return None
