"""Sentences that advise on options, kept as fields so that each interface can word them."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Option:
    """An option in a message: its name and, if it is to be pasted, its whole value as JSON."""

    name: str
    value: Any = None

    def __str__(self) -> str:
        if self.value is None or isinstance(self.value, bool):
            return f"{self.name}={'' if self.value is None else self.value}"
        return f"{self.name}={as_json(self.value)}"


def as_json(value: Any) -> str:
    """A refused value may be anything, so what JSON lacks is shown as Python would show it."""
    try:
        return json.dumps(value, ensure_ascii=False, default=lambda array: array.tolist())
    except (AttributeError, TypeError):
        return repr(value)


class Message(str):
    """Text worded for Python, which keeps the parts that it was made of.

    Build a longer one as ``Message(first, " ", second)``: an f-string would lose the parts.
    """

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Self:
        flat = [x for part in parts for x in (part.parts if isinstance(part, Message) else [part])]
        message = super().__new__(cls, "".join(map(str, flat)))
        message.parts = tuple(flat)
        return message

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.parts

    @classmethod
    def joined(cls, separator: str, parts: Iterable[str | Option]) -> Self:
        return cls(*[x for part in parts for x in (separator, part)][1:])

    def worded(self, spell: Callable[[Option], str]) -> str:
        """The text with each option spelt another way, as for the command line."""
        words = [spell(part) if isinstance(part, Option) else part for part in self.parts]
        pasted = [isinstance(part, Option) and part.value is not None for part in self.parts]
        for at in range(1, len(words) - 1):
            # Options to paste together are separated by commas in Python only.
            if words[at] == ", " and pasted[at - 1] and pasted[at + 1] and spell is not str:
                words[at] = " "
        return "".join(words)
