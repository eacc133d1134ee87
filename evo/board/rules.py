"""Colours, rules and outcomes."""

from enum import IntEnum, StrEnum
from typing import Self

from evo.errors import SettingError

MIN_SIZE = 5
MAX_SIZE = 26
DEFAULT_SIZE = 15


class Colour(IntEnum):
    BLACK = 0
    WHITE = 1

    @property
    def other(self) -> "Colour":
        return Colour(1 - self)

    def __str__(self) -> str:
        return self.name.lower()


class Outcome(StrEnum):
    BLACK = "black"
    WHITE = "white"
    DRAW = "draw"

    @classmethod
    def win_for(cls, colour: Colour) -> Self:
        return cls(str(colour))

    def score_for(self, colour: Colour) -> float:
        """1 for a win, a half for a draw and 0 for a loss."""
        return 0.5 if self is Outcome.DRAW else float(self == str(colour))


class Rule(StrEnum):
    FREESTYLE = "freestyle"  # five or more win
    STANDARD = "standard"  # exactly five win
    RENJU = "renju"  # Black needs exactly five, and loses by double three, double four or overline

    @classmethod
    def named(cls, name: str) -> "Rule":
        try:
            return cls(name.strip().lower())
        except ValueError:
            raise SettingError(f"unknown rule {name!r}; choose from {', '.join(cls)}") from None


# The numbers that the Gomocup protocol and SGF files use.
RULE_CODES = {Rule.FREESTYLE: 0, Rule.STANDARD: 1, Rule.RENJU: 4}
# A code is a bit mask, and beside renju's bit that of exactly five says nothing more.
RULES_BY_CODE = {code: rule for rule, code in RULE_CODES.items()} | {5: Rule.RENJU}


def check_size(size: int) -> None:
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise SettingError(f"size must be from {MIN_SIZE} to {MAX_SIZE}, not {size}")
