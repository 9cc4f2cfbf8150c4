"""Checks a log of one-hand Yahtzee games."""

import re
from collections.abc import Iterable

from diceshell.checker import yahtzee_lines as lines
from diceshell.checker.findings import Findings
from diceshell.common.numbers import counted
from diceshell.render.one_hand import GAME_OVER, QUESTION, WELCOME, hand_line
from diceshell.yahtzee.hands import LETTERS, ROLLS, best_hand

REQUIREMENTS = {
    "faces": "Every roll shows five dice from 1 to 6",
    "hands": "The best hand is named rightly",
    "kept": "Kept dice do not change",
    "rolls": "A game has three rolls",
    "blocks": "No part of the output is missing",
    "wording": "Spacing, punctuation and labels are as usual",
    "die": "The die looks fair",
}
_MOST_ROLLS_KEPT = 100


class _Roll:
    """A roll as printed: each die's face and line, its hand, and the answer that followed."""

    def __init__(self, line: int) -> None:
        """Start with no dice."""
        self.line = line
        self.dice: dict[str, tuple[int, int]] = {}
        self.hand: tuple[int, str] | None = None
        self.asked = False
        self.answer: str | None = None
        # After a fault, the dice as they would be without it.
        self.mended: dict[str, int] = {}

    @property
    def faces(self) -> list[int]:
        """The faces, if they are five that dice can show."""
        faces = [face for face, _ in self.dice.values()]
        return faces if len(faces) == len(LETTERS) and all(1 <= f <= 6 for f in faces) else []

    @property
    def names_its_hand(self) -> bool:
        """Whether the printed hand fits the dice, either as printed or as mended."""
        mended = [self.mended.get(letter, face) for letter, (face, _) in self.dice.items()]
        named = lines.named_hand(self.hand[1]) if self.hand else None
        return named in (best_hand(self.faces), best_hand(mended))


class _Judge:
    """Gathers the rolls of a game, and judges them when it ends."""

    def __init__(self) -> None:
        """Start before the first game."""
        self.findings = Findings(REQUIREMENTS)
        self.thrown = [0] * 6
        self._rolls: list[_Roll] = []
        self._welcomed = False

    def _expect(self, number: int, text: str, usual: str, topic: str) -> None:
        """Note a line that is not written in the usual way."""
        if text != usual.strip():
            self.findings.unusual(number, usual.strip(), topic)

    def take(self, number: int, text: str) -> None:
        """Read a line."""
        roll = self._rolls[-1] if self._rolls else None
        if roll and (asked := lines.split_question(text)):
            question, text = asked
            self._expect(number, question, QUESTION, "question")
            roll.asked, roll.answer = True, ""
            if not text:
                return
        typed = re.fullmatch(r"(?:dice> ?)?(?:reroll)?([a-e, ]*)", text, re.IGNORECASE)
        if roll and roll.asked and typed:
            roll.answer = typed[1].lower()
        elif re.match(r"\W*+wel+com", text, re.IGNORECASE):
            self.end_game(None)
            self._welcomed = True
            self._expect(number, text, WELCOME, "welcome")
        elif re.fullmatch(r"\W*+game ?ov\w*+\W*+", text, re.IGNORECASE):
            self._expect(number, text, GAME_OVER, "over")
            self.end_game(number)
        elif not self._take_dice(number, text) and roll:
            if not roll.asked and not roll.hand and lines.named_hand(text) is not None:
                roll.hand = number, text
            elif roll.answer == "" and (asked or not text.startswith("Dice")):
                # Either output ran on after the question, or the answer made no sense.
                roll.answer = None

    def _take_dice(self, number: int, text: str) -> bool:
        """Add the dice of a line, if it has any, to the current roll or a new one."""
        dice = lines.lettered_dice(text) or list(
            zip(LETTERS, lines.row_of_dice(text), strict=False)
        )
        for letter, face in dice:
            roll = self._rolls[-1] if self._rolls else None
            if not roll or letter in roll.dice or roll.hand or roll.asked:
                if len(self._rolls) == _MOST_ROLLS_KEPT:
                    self.end_game(None)
                self._rolls.append(roll := _Roll(number))
            roll.dice[letter] = face, number
        if dice:
            self._expect(number, text, "({}) {}".format(*dice[0]), "dice")
        return bool(dice)

    def _judge_roll(self, roll: _Roll) -> None:
        """Judge a roll's dice and its hand."""
        findings = self.findings
        findings.checked.add("faces")
        if not roll.faces:
            bad = [(line, face) for face, line in roll.dice.values() if not 1 <= face <= 6]
            if bad:
                findings.fault(
                    "faces", bad[0][0], f"printed the face {bad[0][1]}; a die shows 1 to 6"
                )
            else:
                findings.fault("faces", roll.line, f"printed {len(roll.dice)} dice; a roll has 5")
        elif roll.hand is None:
            findings.note("blocks", roll.line, "no hand is named for these dice", "hand")
            findings.skipped("rolls after which no hand was recognised")
        else:
            (number, text), right = roll.hand, best_hand(roll.faces)
            findings.checked.add("hands")
            if not roll.names_its_hand:
                dice = " ".join(map(str, roll.faces))
                findings.fault("hands", number, f"printed '{text}'; {dice} is '{hand_line(right)}'")
            elif not roll.mended and not lines.is_synonym(text, hand_line(right)):
                self._expect(number, text, hand_line(right), "hands")

    def _judge_kept(self, before: _Roll, after: _Roll) -> None:
        """Judge the dice that an answer kept."""
        self.findings.checked.add("kept")
        kept = {x: face for x, (face, _) in before.dice.items() if x not in (before.answer or "")}
        now = {letter: after.dice[letter][0] for letter in kept}
        changed = [x for x in kept if now[x] not in (kept[x], before.mended.get(x))]
        if not changed:
            return
        if before.hand and not before.names_its_hand:
            # If these faces explain the earlier wrong hand, the misprint was there, and is told.
            before.mended |= now
            if before.names_its_hand:
                return
        after.mended, letter = kept, changed[0]
        message = (
            f"printed {now[letter]} for die ({letter}); it was kept, so it is still {kept[letter]}"
        )
        self.findings.fault("kept", after.dice[letter][1], message)

    def end_game(self, game_over: int | None) -> None:
        """Judge the game whose rolls were gathered, given the line of its `GAME OVER`."""
        rolls, self._rolls, findings = self._rolls, [], self.findings
        if not rolls:
            return
        # A piped run shows no answers, so an empty one counts only beside one that is shown.
        answers_shown = any(roll.answer for roll in rolls)
        for before, roll in zip([None, *rolls], rolls, strict=False):
            thrown = LETTERS
            if before:
                thrown = before.answer or ""
                if answers_shown and before.answer is not None and before.faces and roll.faces:
                    self._judge_kept(before, roll)
                else:
                    findings.skipped("kept dice, where the log does not show the answer")
                if not before.asked:
                    findings.note("blocks", roll.line, f"'{QUESTION}' is missing", "asked")
            self._judge_roll(roll)
            for letter, (face, _) in roll.dice.items():
                if letter in thrown and roll.faces:
                    self.thrown[face - 1] += 1
        findings.checked |= {"rolls", "blocks", "wording"}
        last = max(number for _, number in rolls[-1].dice.values())
        if len(rolls) != ROLLS:
            number = rolls[ROLLS].line if len(rolls) > ROLLS else game_over or last
            findings.fault(
                "rolls", number, f"this game has {counted(len(rolls), 'roll')}; it must have 3"
            )
        elif game_over is None:
            findings.note("blocks", last, f"'{GAME_OVER.strip()}' is missing", "game over")
        if not self._welcomed:
            findings.note("blocks", rolls[0].line, f"'{WELCOME.strip()}' is missing", "welcomed")


def check(log: Iterable[tuple[int, str]]) -> Findings | None:
    """Judge a log. None if it has no roll with a hand to judge."""
    judge, number = _Judge(), 1
    for number, text in log:
        judge.take(number, " ".join(text.split()))
    judge.end_game(None)
    judge.findings.test_die(judge.thrown, number)
    return judge.findings if "hands" in judge.findings.checked else None
