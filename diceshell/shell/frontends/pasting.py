"""Takes the lines of a paste one by one, as if they were typed."""

from collections import deque

from diceshell.transcript.protocol import PROMPT


class Paste:
    """The lines still to come. Of a pasted transcript, only the commands and answers count."""

    def __init__(self, text: str = "", may_be_transcript: bool = False) -> None:
        self._lines = deque(text.removesuffix("\n").split("\n") if text else [])
        has_prompts = any(line.lstrip().startswith(PROMPT) for line in self._lines)
        self._is_transcript = may_be_transcript and has_prompts

    def take(self, prompt: str) -> str | None:
        """Return the next line for this prompt or question, or None if the paste has none."""
        if not self._is_transcript:
            return self._lines.popleft() if self._lines else None
        while self._lines and (prompt == PROMPT or not self._lines[0].lstrip().startswith(PROMPT)):
            line = self._lines.popleft().lstrip()
            if line.startswith(prompt.rstrip()):
                return line.removeprefix(prompt.rstrip()).strip()
        return None
