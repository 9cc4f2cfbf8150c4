"""Where the dice of a single move come from: the rig first, then the seed or a real table."""

from itertools import islice

from diceshell.common.errors import DiceError
from diceshell.common.numbers import counted
from diceshell.dice import Faces, parse_faces
from diceshell.shell.context import Context
from diceshell.shell.state import DicePosition


class Thrower:
    """Throws dice without touching the state; `position` is the state's dice afterwards."""

    def __init__(self, context: Context) -> None:
        """Start with no rigged face used."""
        self._context = context
        self.used = b""

    @property
    def position(self) -> DicePosition:
        """The dice without the rigged faces that were used."""
        dice = self._context.state.dice
        return dice._replace(rigged=dice.rigged[len(self.used) :])

    def throw(self, seeded: Faces, thrown: int, count: int, question: str) -> tuple[int, ...]:
        """Return `count` faces for a turn that has already thrown `thrown` of `seeded`."""
        rigged = self.position.rigged[:count]
        missing = count - len(rigged)

        def read(answer: str) -> tuple[int, ...]:
            """Accept exactly the missing faces."""
            faces = parse_faces(answer)
            if len(faces) != missing:
                raise DiceError(f"type {counted(missing, 'face')} from 1 to 6, not {len(faces)}")
            return faces

        if missing and self._context.state.settings.dice == "manual":
            rest = self._context.ask(question + "".join(f"{face} " for face in rigged), read)
        else:
            rest = tuple(islice(seeded, thrown + len(rigged), thrown + count))
        self.used += rigged
        return (*rigged, *rest)
