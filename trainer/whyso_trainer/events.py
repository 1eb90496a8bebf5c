"""What the trainer tells Whyso: one JSON object a line on standard output."""

import json
import sys
from typing import TextIO


class Refusal(Exception):
    """Something that the user can put right."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


class Events:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    @classmethod
    def take_standard_output(cls) -> "Events":
        """From here on, whatever a library prints goes to standard error."""
        events = cls(sys.stdout)
        sys.stdout = sys.stderr
        return events

    def progress(self, stage: str, done: int = 0, total: int = 0) -> None:
        self._send({"event": "progress", "stage": stage, "done": done, "total": total})

    def note(self, text: str) -> None:
        self._send({"event": "note", "text": text})

    def listening(self, url: str) -> None:
        self._send({"event": "listening", "url": url})

    def refuse(self, refusal: Refusal) -> None:
        self._send({"event": "refusal", "message": refusal.message, "hint": refusal.hint})

    def _send(self, event: dict[str, object]) -> None:
        print(json.dumps(event), file=self._stream, flush=True)
