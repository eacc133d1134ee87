"""The stones of an SGF main line: those that are set up, and the moves that follow them."""

from dataclasses import replace
from itertools import chain, takewhile, zip_longest
from string import ascii_lowercase

from evo.board.points import Point, all_points, coordinates, point_at, point_name
from evo.board.rules import MAX_SIZE, Colour, Outcome
from evo.errors import NotationError
from evo.records.reading import BadMoveError, LimitError, Warn, blaming, checked, fault, playable
from evo.records.record import Puzzle, Record
from evo.records.sgf_syntax import Node, Property

LAST_SIZE_WITH_TT_PASS = 19
MAX_EDITS = 2_000_000  # points set up or cleared in a file; a rectangle is short to write

COLOURS = {"B": Colour.BLACK, "W": Colour.WHITE}
EDITS = {"AB": Colour.BLACK, "AW": Colour.WHITE, "AE": None}
OPENING_MOVE = "opening move"  # the comment on a stone that was set before play, as in c-gomoku-cli
MOVERS = COLOURS | {"1": Colour.BLACK, "2": Colour.WHITE}  # the digits are FF[3]'s


def letters_of(point: Point) -> str:
    return "".join(ascii_lowercase[place] for place in coordinates(point))


def move_node(ply: int, point: Point) -> Node:
    """Even plies are Black's."""
    return Node([Property("BW"[ply % 2], [letters_of(point)])])


_POINTS = {letters_of(point): point for point in all_points(MAX_SIZE)}


class _PlayAfterPass(Exception):
    """SGF and renju allow it, but a record's moves are in turn."""


class MainLine:
    """One game. `heading` holds all but its stones, and `edits` is the file's count so far."""

    def __init__(self, heading: Record, source: str, edits: int = 0) -> None:
        self.heading = heading
        self.source = source
        self.edits = edits
        self.stones: dict[Point, Colour] = {}  # as of the last set-up
        self.first_mover: Colour | None = None
        self.moves: list[Point] = []
        self.lines: list[int] = []  # of each move
        self.nodes: list[Node] = []  # of each move
        self.ending: Property | None = None  # a pass or a resignation, which no move may follow

    def read_all(self, nodes: list[Node], warn: Warn) -> Record:
        try:
            for node in nodes:
                self._read(node)
        except _PlayAfterPass as passed:
            warn(f"{passed}, so the game stops at move {len(self.moves)}")
        except (LimitError, BadMoveError):
            raise
        except NotationError as error:
            raise BadMoveError(error, self.record()) from None
        return self.record()

    def _read(self, node: Node) -> None:
        if edits := node.named(EDITS):
            self._set_up(edits)
        if moves := node.named(COLOURS):
            for found in moves:
                for value in found.values:
                    self._move(node, found, value)
        elif turns := node.named(["PL"]):
            self._give_turn(turns[0])

    def record(self) -> Record:
        """A position that no game in turn leads to is a Puzzle."""
        if not self.stones and self.first_mover is not Colour.WHITE:
            return self._with_moves(self.heading)
        puzzle = self._puzzle()
        blacks, whites = (
            [point for point, owner in self.stones.items() if owner is colour] for colour in Colour
        )
        if len(blacks) - len(whites) != self._first_mover:
            return puzzle
        in_turn = filter(None, chain.from_iterable(zip_longest(blacks, whites)))
        return self._as_game((*in_turn, *self.moves), puzzle)

    def _puzzle(self) -> Record:
        stones = tuple(self.stones.items())
        puzzle = Puzzle(**vars(self.heading), stones=stones, first_mover=self._first_mover)
        return self._with_moves(puzzle)

    def _with_moves(self, start: Record) -> Record:
        marked = takewhile(lambda node: node.text("C").startswith(OPENING_MOVE), self.nodes)
        record = replace(start, moves=tuple(self.moves), opening=len(list(marked)))
        return checked(record, self.source, self.lines)

    def _as_game(self, moves: tuple[Point, ...], puzzle: Record) -> Record:
        """Engines' managers set up an opening. It is a game, unless playing it out would foul."""
        opening = len(self.stones) + puzzle.opening
        game, cause = playable(
            replace(self.heading, moves=moves, rule=puzzle.rule, opening=opening)
        )
        return puzzle if cause or game.board().outcome != puzzle.board().outcome else game

    @property
    def _first_mover(self) -> Colour:
        """Unless PL or a move tells, White is to move if Black has more stones."""
        if self.first_mover is not None:
            return self.first_mover
        return Colour(2 * sum(self.stones.values()) < len(self.stones))

    def _move(self, node: Node, found: Property, value: str) -> None:
        letters, colour = value.strip().lower(), COLOURS[found.name]
        is_tt_pass = letters == "tt" and self.heading.size <= LAST_SIZE_WITH_TT_PASS
        if letters in ("", "pass", "resign") or is_tt_pass:
            self.ending = self.ending or found._replace(values=[value])
            if letters == "resign" and not self.heading.result:
                result = Outcome.win_for(colour.other)
                self.heading = replace(self.heading, result=result, resigned=True)
            return
        if self.ending:
            raise _PlayAfterPass(self._fault(self.ending, "is a pass"))
        if letters not in _POINTS:
            raise self._fault(found._replace(values=[value]), "is not a move such as B[hh]")
        if not self.moves:
            self.first_mover = colour if self.stones else self._first_mover
        if colour != self._first_mover ^ len(self.moves) % 2:
            cause = f"is out of turn: {colour.other} is to move"
            raise self._fault(found._replace(values=[value]), cause)
        self.moves.append(_POINTS[letters])
        self.lines.append(found.line)
        self.nodes.append(node)

    def _give_turn(self, found: Property) -> None:
        letter = found.values[0].strip().upper()[:1]
        if letter and letter not in MOVERS:
            raise self._fault(found, "names neither B nor W")
        if letter and not self.moves:
            self.first_mover = MOVERS[letter]
        elif letter and MOVERS[letter] != self._first_mover ^ len(self.moves) % 2:
            self._settle()
            self.first_mover = MOVERS[letter]

    def _set_up(self, properties: list[Property]) -> None:
        placed: dict[Point, Colour | None] = {}
        for found in sorted(properties, key=lambda found: found.name != "AE"):
            colour = EDITS[found.name]
            for value in found.values:
                with blaming(self.source, found.line):
                    points = self._listed_points(value)
                self._count_edits(len(points), found.line)
                for point in points:
                    if placed.get(point) not in (None, colour):
                        cause = f"{point_name(point)} is set up in both colours"
                        raise fault(self.source, found.line, cause)
                    placed[point] = colour
        if any(
            colour is not None or point in self.stones or point in self.moves
            for point, colour in placed.items()
        ):
            self._settle()
            edited = (self.stones | placed).items()
            self.stones = {point: colour for point, colour in edited if colour is not None}

    def _settle(self) -> None:
        """The moves so far become part of the position that is set up."""
        if self.moves:
            self.stones = dict(self._puzzle().board().stones())
            self._count_edits(len(self.stones), self.lines[-1])
            self.first_mover, self.moves, self.lines, self.nodes = None, [], [], []
        self.ending = None

    def _listed_points(self, value: str) -> list[Point]:
        """One point, or a rectangle such as `aa:da`, or none."""
        if not value.strip():
            return []
        corners = [_POINTS.get(letters.strip()) for letters in value.lower().split(":", 1)]
        if None in corners:
            raise NotationError(f"{value[:12]!r} is not a point such as hh, or a list as aa:da")
        columns, rows = zip(*map(coordinates, filter(None, corners)), strict=True)
        if max(*columns, *rows) >= (size := self.heading.size):
            raise NotationError(f"{value[:12]!r} is off the {size}×{size} board")
        return [
            point_at(column, row)
            for row in range(min(rows), max(rows) + 1)
            for column in range(min(columns), max(columns) + 1)
        ]

    def _count_edits(self, count: int, line: int) -> None:
        self.edits += count
        if self.edits > MAX_EDITS:
            cause = f"past the limit of {MAX_EDITS:,} points set up in a file"
            raise LimitError(fault(self.source, line, cause))

    def _fault(self, found: Property, cause: str) -> NotationError:
        shown = repr(f"{found.name}[{found.values[0][:12]}]")
        return fault(self.source, found.line, f"{shown} {cause}")
