"""Round robins and gauntlets: a match for each pair of players, and ratings from them all."""

import math
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations

from evo.arena.bradley_terry import Pair, rate
from evo.arena.matches import MAX_GAMES, Arena, Match
from evo.arena.ratings import Interval
from evo.arena.saving import insist
from evo.errors import SettingError
from evo.players.player import Player
from evo.records.record import Opening, Record

MAX_PLAYERS = 64

_MEMBER = re.compile(r"(.+)@([0-9]{1,15})(?:[:,]|$)")


@dataclass(frozen=True)
class Rating:
    """How one player did over all its matches."""

    name: str
    wins: int
    draws: int
    losses: int
    elo: float  # above the first player
    elo_interval: Interval

    @property
    def score(self) -> float:
        return (self.wins + self.draws / 2) / (self.wins + self.draws + self.losses)


@dataclass(frozen=True)
class Tournament:
    """The matches among several players, and the ratings that fit them.

    Attributes:
        ratings: Each player's `name`, `elo` and `elo_interval`, in the order that they were given.
        matches: A `Match` for every two that met.
    """

    ratings: list[Rating]
    matches: list[Match] = field(repr=False)

    @property
    def ranking(self) -> list[Rating]:
        """The strongest first."""
        return sorted(self.ratings, key=lambda rating: -rating.elo)

    @property
    def listing(self) -> list[Rating]:
        """As tables and plots number them. One run's generations go by age, so that cycles show."""
        members = [_MEMBER.match(rating.name) for rating in self.ratings]
        ages = {found.string: int(found[2]) for found in members if found}
        if len(ages) < 2 or len({found[1] for found in members if found}) > 1:
            return self.ranking
        return sorted(self.ranking, key=lambda rating: ages.get(rating.name, math.inf))

    def score(self, player: str, opponent: str) -> float | None:
        """A cell of the cross table, or None if the two did not meet."""
        for match in self.matches:
            if match.names == (player, opponent):
                return match.score
            if match.names == (opponent, player):
                return 1 - match.score
        return None

    def records(self) -> list[Record]:
        """The games of all the matches."""
        return [record for match in self.matches for record in match.records()]


def schedule(players: Sequence[Player], games: int, is_gauntlet: bool) -> list[Pair]:
    """Who meets whom: everyone, or in a gauntlet only the first player and each of the others."""
    if not 2 <= len(players) <= MAX_PLAYERS:
        raise SettingError(f"a tournament takes 2 to {MAX_PLAYERS} players, not {len(players)}")
    ((name, entries),) = Counter(player.name for player in players).most_common(1)
    if entries > 1:
        raise SettingError(f"{name} is entered more than once")
    everyone = combinations(range(len(players)), 2)
    pairs = [pair for pair in everyone if pair[0] == 0 or not is_gauntlet]
    most = MAX_GAMES // len(pairs)
    if not 1 <= games <= most:
        raise SettingError(f"games must be from 1 to {most:,} for these players, not {games}")
    return pairs


def play_tournament(
    arena: Arena,
    players: Sequence[Player],
    pairs: Sequence[Pair],
    games: int,
    on_progress: Callable[[float, str], object] | None = None,
    on_result: Callable[[Tournament], object] | None = None,
) -> Tournament:
    """`on_progress` is told the share of the games that is done, and who is playing.

    `on_result` gets the result even if play is cut short, less the players that had no game yet.
    """
    matches: dict[Pair, Match] = {}

    def follow(pair: Pair, match: Match) -> None:
        matches[pair] = match
        if on_progress:
            share = (len(matches) - 1 + len(match.games) / games) / len(pairs)
            on_progress(share, "{} against {}".format(*match.names))

    def conclude() -> Tournament:
        result = _rated(players, matches, arena.openings)
        if on_result:
            on_result(result)
        return result

    try:
        for first, second in pairs:
            report = partial(follow, (first, second))
            arena.match(players[first], players[second], games, None, report)
    finally:
        if matches:
            result = insist(conclude)
    return result


def _rated(
    players: Sequence[Player], matches: Mapping[Pair, Match], openings: Sequence[Opening]
) -> Tournament:
    """A schedule begins with the first player's matches, so those who have played come first."""
    played = list(matches.values())
    ratings = [
        Rating(player.name, *_tally(player.name, played), *rated)
        for player, rated in zip(players, rate(matches, openings), strict=False)
    ]
    return Tournament(ratings, played)


def _tally(name: str, matches: Sequence[Match]) -> tuple[int, int, int]:
    tallies = [(m.wins, m.draws, m.losses) for m in matches if m.names[0] == name]
    tallies += [(m.losses, m.draws, m.wins) for m in matches if m.names[1] == name]
    wins, draws, losses = map(sum, zip(*tallies, strict=True))
    return wins, draws, losses
