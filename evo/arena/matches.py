"""Matches between two players, each opening played with both colours."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from evo.arena.games import Batch, Game, Pairing, play_batch
from evo.arena.ratings import Evidence, Interval, SequentialTest
from evo.board.rules import Colour, Rule
from evo.errors import EvoError, SettingError
from evo.players.engine import Engine
from evo.players.player import Player
from evo.players.swap2 import COUNTER_OFFER, OFFER
from evo.records.record import Opening, Record
from evo.workers import Workers

MAX_GAMES = 1_000_000
MAX_BATCH_PAIRS = 64
TESTED_BATCH_PAIRS = 8  # when a verdict may make the rest of a batch needless
MOST_OPENING_FORFEITS = 6  # an engine that has finished no game by then does not work here


class Tally(NamedTuple):
    wins: int
    draws: int
    losses: int


@dataclass
class Match:
    """The games so far. Every figure is for the first player, who begins the first game.

    Attributes:
        wins: The games that it won. `draws` and `losses` count the others.
        moves: How many moves the players chose, which leaves out the openings.
        verdict: The answer of the SPRT, if there was one and it ended.
    """

    names: tuple[str, str]
    size: int
    rule: Rule
    games: list[Game] = field(default_factory=list, repr=False)
    wins: int = 0
    draws: int = 0
    losses: int = 0
    moves: int = 0
    seconds: float = 0.0
    verdict: bool | None = None
    evidence: Evidence = field(default_factory=Evidence, repr=False)
    _set_stones: list[int] = field(default_factory=list, repr=False)
    _seen: set[tuple[Colour, object]] = field(default_factory=set, repr=False)

    def add_pair(self, opening: Opening, games: Sequence[Game]) -> None:
        """Count one opening's games. One that repeats an earlier game is no new evidence."""
        fresh = []
        for seat, game in zip(Colour, games, strict=False):
            colour = game.colour_of(seat)
            score = game.outcome.score_for(colour)
            self.games.append(game)
            offered = game.bargain and (COUNTER_OFFER if game.bargain.has_added else OFFER)
            self._set_stones.append(offered or len(opening))
            self.wins += score == 1
            self.draws += score == 0.5
            self.losses += score == 0
            self.moves += len(game.moves) - len(opening)
            if (colour, game.moves) not in self._seen:
                self._seen.add((colour, game.moves))
                fresh.append(score)
        self.evidence.add(fresh)

    @property
    def as_black(self) -> Tally:
        """Its wins, draws and losses with Black."""
        return self._tally_as(Colour.BLACK)

    @property
    def as_white(self) -> Tally:
        """Its wins, draws and losses with White."""
        return self._tally_as(Colour.WHITE)

    def _tally_as(self, colour: Colour) -> Tally:
        scores = [
            game.outcome.score_for(colour)
            for number, game in enumerate(self.games)
            if game.colour_of(Colour(number % 2)) is colour
        ]
        return Tally(*map(scores.count, (1, 0.5, 0)))

    @property
    def score(self) -> float:
        """Its share of the points, with half a point for a draw."""
        return (self.wins + self.draws / 2) / len(self.games)

    @property
    def score_interval(self) -> Interval:
        """The ends of the score's 95% interval."""
        return self.evidence.interval(self.score)

    @property
    def elo(self) -> float:
        """The score as a difference in rating."""
        return self.evidence.elo(self.score)[0]

    @property
    def elo_interval(self) -> Interval:
        """The ends of that difference's 95% interval."""
        return self.evidence.elo(self.score)[1]

    @property
    def distinct_games(self) -> int:
        return len(self._seen)

    @property
    def forfeits(self) -> list[str]:
        """The reason for each game that either player forfeited."""
        return [game.forfeit for game in self.games if game.forfeit]

    def records(self) -> list[Record]:
        """Each game with its players and result, as `review` takes it."""
        return list(map(self._record, range(len(self.games))))

    def _record(self, number: int) -> Record:
        game, seats = self.games[number], self.names[::-1] if number % 2 else self.names
        black, white = (seats[game.colour_of(seat)] for seat in Colour)
        comment = game.bargain.comment(*seats) if game.bargain else ""
        return Record(
            game.moves,
            self.size,
            self.rule,
            black,
            white,
            game.outcome,
            game.forfeit,
            comment,
            resigned=game.resigned,
            opening=self._set_stones[number],
        )


class Fixture(NamedTuple):
    """A match still to be played."""

    first: Player
    second: Player
    games: int


@dataclass(frozen=True)
class Arena:
    """The conditions under which matches are played."""

    size: int
    rule: Rule
    openings: Sequence[Opening]  # taken in order, and again from the top if they run out
    workers: Workers
    seed: int = 0

    def match(
        self,
        first: Player,
        second: Player,
        games: int,
        sprt: SequentialTest | None = None,
        on_progress: Callable[[Match], object] | None = None,
    ) -> Match:
        """Play `games` games, or fewer if `sprt` reaches its verdict."""
        if not 1 <= games <= MAX_GAMES:
            raise SettingError(f"games must be from 1 to {MAX_GAMES:,}, not {games}")
        match = Match((first.name, second.name), self.size, self.rule)
        began = time.perf_counter()
        has_engine = isinstance(first, Engine) or isinstance(second, Engine)
        largest = TESTED_BATCH_PAIRS if sprt else MAX_BATCH_PAIRS
        batches = self._batches(Fixture(first, second, games), range(games), games, largest)
        with closing(self.workers.map(play_batch, batches)) as results:
            for played in results:
                self._count(match, played, sprt)
                match.seconds = time.perf_counter() - began
                if has_engine and all(game.forfeit for game in match.games):
                    _check_forfeits(match, games)
                elif match.verdict is not None:
                    break
                elif on_progress:
                    on_progress(match)
        return match

    def _count(self, match: Match, played: list[Game], sprt: SequentialTest | None) -> None:
        """Add a batch's games, as far as the opening that brings a verdict."""
        for start in range(0, len(played), 2):
            match.add_pair(self._opening(len(match.games)), played[start : start + 2])
            match.verdict = sprt.verdict(match.evidence) if sprt else None
            if match.verdict is not None:
                return

    def matches(self, fixtures: Sequence[Fixture]) -> list[Match]:
        """Play several matches with no pause between them, each on openings of its own."""
        matches = [
            Match((one.name, other.name), self.size, self.rule) for one, other, _ in fixtures
        ]
        starts = [0, *accumulate(games + games % 2 for _, _, games in fixtures)]
        batches = [
            (match, batch)
            for match, fixture, start in zip(matches, fixtures, starts, strict=False)
            for batch in self._batches(fixture, range(start, start + fixture.games), starts[-1])
        ]
        results = self.workers.map(play_batch, [batch for _, batch in batches])
        for (match, batch), played in zip(batches, results, strict=True):
            for start in range(0, len(played), 2):
                match.add_pair(batch.pairings[start].opening, played[start : start + 2])
        return matches

    def _opening(self, game_number: int) -> Opening:
        return self.openings[game_number // 2 % len(self.openings)]

    def _batches(
        self, fixture: Fixture, numbers: range, total: int, largest: int = MAX_BATCH_PAIRS
    ) -> Iterator[Batch]:
        """Batches shrink toward the last of `total` games, so that all workers finish together."""
        first, second, _ = fixture
        is_slow = first.is_slow or second.is_slow
        smallest, largest = (1, 1) if is_slow else (self.workers.smallest_batch // 4, largest)
        shares = 2 * self.workers.count
        start = numbers.start
        while start < numbers.stop:
            pairs = min(max((total - start) // 2 // shares, smallest), largest)
            end = min(start + 2 * pairs, numbers.stop)
            pairings = [
                Pairing(number % 2, 1 - number % 2, self._opening(number), self._seed(number))
                for number in range(start, end)
            ]
            yield self._batch({0: first, 1: second}, pairings)
            start = end

    def _batch(self, players: Mapping[int, Player], pairings: Sequence[Pairing]) -> Batch:
        return Batch(self.size, self.rule, players, pairings)

    def _seed(self, game_number: int) -> int:
        return self.seed * MAX_GAMES + game_number


def _check_forfeits(match: Match, games: int) -> None:
    """For a match in which every game so far was forfeited."""
    if len(match.games) >= min(games, MOST_OPENING_FORFEITS):
        raise EvoError(
            "every game was forfeited, so there is nothing to rate. "
            f"The first was lost by {match.games[0].forfeit}"
        )
