"""The game as the protocol tells it: in own and opposing stones, with no word of colour."""

from dataclasses import dataclass, field
from itertools import zip_longest

from evo.board.points import Point
from evo.board.rules import Colour, Rule
from evo.errors import IllegalMoveError
from evo.players.engine_protocol import xy_of


@dataclass
class ProtocolGame:
    size: int
    rule: Rule = Rule.FREESTYLE
    is_own: dict[Point, bool] = field(default_factory=dict)  # for each stone, in the order told

    @property
    def empty_count(self) -> int:
        return self.size * self.size - len(self.is_own)

    @property
    def own_colour(self) -> Colour:
        """On our turn the counts tell. If they fit no real game, the first stone is Black's."""
        lead = sum(1 if is_own else -1 for is_own in self.is_own.values())
        is_black = lead == 0 or (lead != -1 and next(iter(self.is_own.values())))
        return Colour.BLACK if is_black else Colour.WHITE

    def put(self, point: Point, is_own: bool) -> None:
        if point in self.is_own:
            raise IllegalMoveError(f"{xy_of(point)} is already taken")
        self.is_own[point] = is_own

    def take_back(self, point: Point) -> None:
        if self.is_own.pop(point, None) is None:
            raise IllegalMoveError(f"{xy_of(point)} holds no stone")

    def stones(self) -> list[tuple[Point, Colour]]:
        """In turns that end with the opponent's, even if they were told owner by owner."""
        colour = self.own_colour
        ours = [(point, colour) for point, is_own in self.is_own.items() if is_own]
        theirs = [(point, colour.other) for point, is_own in self.is_own.items() if not is_own]
        backwards = zip_longest(reversed(theirs), reversed(ours))
        return [stone for turn in backwards for stone in turn if stone][::-1]
