"""The conversation of `evo-gomoku play`."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from evo.board.board import Board
from evo.board.diagram import STONES
from evo.board.points import Point, parse_point, point_name
from evo.board.rules import Colour, Outcome
from evo.cli.board_view import BoardView
from evo.cli.review_view import print_review, review_with_progress
from evo.errors import EvoError, IllegalMoveError
from evo.players.agent import Agent
from evo.players.chances import percent
from evo.players.levels import would_resign
from evo.players.player import Forfeit, Player
from evo.records.formats import write_records
from evo.records.record import Record
from evo.records.rows import Rows
from evo.report.fouls import foul_name
from evo.report.untrusted import one_line
from evo.roster import genome_named
from evo.search.budget import Budget
from evo.system.destinations import GAMES, destination

HELP = "Type a point such as h8, or undo, hint, review, save FILE.sgf or quit."
HINTS = 3
PERSON = "human"  # in a saved game


class TerminalGame:
    def __init__(
        self,
        board: Board,
        colour: Colour,
        opponent: Player,
        hint_budget: Budget,
        seed: int,
        rows: Rows = Rows.DOWN,
    ) -> None:
        self.board = board
        self.view = BoardView(board, rows)
        self.colour = colour
        self.opponent = opponent
        self.adviser = Agent(
            opponent.genome
            if isinstance(opponent, Agent)
            else genome_named("champion", board.rule),
            hint_budget,
        )
        self.seed = seed
        self.forfeit = ""
        self.resigned = False  # whether the opponent has
        self.saved: set[Path] = set()  # files that hold this game, as it once stood

    def play(self) -> None:
        """Go on until the person leaves. A finished game can still be saved or taken back."""
        print(self._greeting(), HELP)
        with suppress(EOFError):
            self._go_on(is_new_line=True)
            while (line := input(self._prompt()).strip()).lower() not in ("quit", "q", "exit"):
                try:
                    self._obey(line)
                except (EvoError, OSError) as error:
                    print(one_line(str(error), 200))
        print()

    def _greeting(self) -> str:
        stone, name = STONES[self.colour], one_line(self.opponent.name)
        return f"You are {self.colour} ({stone}) against {name}, {self.board.rule}."

    def record(self) -> Record:
        board, names = self.board, [PERSON, self.opponent.name]
        black, white = names if self.colour is Colour.BLACK else reversed(names)
        result = Outcome.win_for(self.colour) if self.forfeit or self.resigned else board.outcome
        game = tuple(board.moves), board.size, board.rule
        return Record(*game, black, white, result, self.forfeit, resigned=self.resigned)

    @property
    def _is_over(self) -> bool:
        return bool(self.board.outcome or self.forfeit or self.resigned)

    def _prompt(self) -> str:
        return "review, undo, save FILE.sgf or quit> " if self._is_over else f"{self.colour}> "

    def _obey(self, line: str) -> None:
        word, *rest = line.split(maxsplit=1) or ["help"]
        match word.lower(), rest:
            case "help" | "?", _:
                print(HELP)
            case "undo" | "u", []:
                self._undo()
            case "hint", []:
                self._hint()
            case "review", []:
                review = review_with_progress(self.record(), "Review")
                print_review(review, "Review", self.view.rows)
            case "save", [name]:
                self._save(name)
            case "save", []:
                print("Name the file, as in: save game.sgf")
            case _:
                self._move(parse_point(line))

    def _save(self, words: str) -> None:
        name = words.removesuffix("--force")
        path = destination(name.strip("\"' "), GAMES, force=name != words)
        write_records(path, [self.record()], self.view.rows)
        self.saved.add(path)
        print(f"Saved {path}.")

    def _move(self, typed: Point) -> None:
        self._check_under_way()
        point = self.view.rows.point(typed, self.board.size)
        if point in self.board.moves:
            raise IllegalMoveError(f"{point_name(typed)} is already taken")
        if self.board.is_forbidden(point, self.colour) and self.board.allowed_points():
            foul = foul_name(self.board, point)
            raise IllegalMoveError(f"{point_name(typed)} is forbidden to Black: it makes {foul}")
        self.board.play(point)
        self._go_on()

    def _undo(self) -> None:
        """Go back to before the person's last move."""
        if len(self.board.moves) <= self.colour:
            raise IllegalMoveError("you have no move to take back")
        self.board.undo()
        if self.board.to_move is not self.colour:
            self.board.undo()
        self.forfeit, self.resigned = "", False
        self._go_on(is_new_line=True)

    def _hint(self) -> None:
        self._check_under_way()
        advice = self.adviser.think(self.board, runners_up=HINTS - 1)
        best = [thought.move for thought in (advice, *advice.runners_up)]
        self._show({point: str(rank) for rank, point in enumerate(best, 1)})
        print("Best first:", *self.view.names(best))
        if (chance := advice.chance) is not None:
            print(f"Your chance is {percent(chance)}. Expected:", *self.view.names(advice.line))

    def _check_under_way(self) -> None:
        if self._is_over:
            raise IllegalMoveError("the game is over")

    def _go_on(self, is_new_line: bool = False) -> None:
        """Let the opponent move if it is due. A new line of play is a new game to an engine."""
        board, name, news = self.board, one_line(self.opponent.name), []
        try:
            if is_new_line:
                self.opponent.start(board, self.seed)
            if not board.outcome and board.to_move is not self.colour:
                news.append(f"{name} {self._let_opponent_act()}.")
        except (Forfeit, IllegalMoveError) as failure:
            self.forfeit = str(failure)
            news.append(f"{name} forfeits: {one_line(self.forfeit, 200)}")
        if board.outcome:
            news.append(f"{self.view.verdict().capitalize()}.")
        self._show(dict.fromkeys(board.winning_line(), "*"))
        if news:
            print(*news)

    def _let_opponent_act(self) -> str:
        """Say what it did."""
        point = self.opponent.move(self.board)
        self.resigned = would_resign(self.opponent)
        if self.resigned:
            return "resigns"
        self.board.play(point)
        return f"plays {self.view.name(point)}"

    def _show(self, marks: Mapping[Point, str]) -> None:
        print(f"\n{self.view.diagram(marks)}\n")
