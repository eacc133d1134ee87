"""How Swap2 gave the two seats their colours. A record names colours, and its comment the seats."""

from typing import NamedTuple

from evo.board.rules import Colour


class Bargain(NamedTuple):
    has_added: bool  # the second seat placed two more stones, and so left the choice to the first
    taken: Colour

    @property
    def is_swapped(self) -> bool:
        """Does the first seat, which opened, play White?"""
        return (self.taken is Colour.WHITE) == self.has_added

    def comment(self, first: str, second: str) -> str:
        chooser = f"{second} added two stones; {first}" if self.has_added else second
        return f"Swap2: {first} opened; {chooser} took {self.taken}."
