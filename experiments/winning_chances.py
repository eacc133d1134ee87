"""Fit the scale that turns an agent's scores into chances, and check it on Gomocup's games.

python experiments/winning_chances.py PLAYER GAMES NODES CORPUS

The fit is to freestyle self-play. CORPUS holds games/index.csv and the games that it lists.
Prints two rows for the table in docs/review.md, with the chances at the fitted scale.
"""

import csv
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

import evo
from evo.arena.books import book
from evo.arena.games import play_game
from evo.arena.openings import Purpose
from evo.board.board import Board
from evo.board.rules import DEFAULT_SIZE, Colour, Outcome, Rule
from evo.players.chances import chance_at, scale_of, unit_of
from evo.records.formats import read_records
from evo.roster import genome_named
from evo.search.state import PROVEN

SCALES = np.geomspace(10, 1000, 200)
STRIDE = 3  # odd, so that both colours are sampled
FIRST_PLY = 6  # the stones before it are the tournament's
BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1)
RESAMPLES = 500


class Sample(NamedTuple):
    """A position whose end the search did not see. Both figures are for the side to move."""

    game: int
    score: int
    result: float


def self_play(player: str, games: int) -> Iterator[Sample]:
    black, white = evo.player(player), evo.player(player)
    # Against itself an agent plays the same game with either colour, so each opening is used once.
    for number, opening in enumerate(book(DEFAULT_SIZE, Rule.FREESTYLE, Purpose.TRAINING)[:games]):
        game = play_game(Board(), black, white, opening)
        for ply, score in enumerate(game.scores, len(opening)):
            if score is not None and abs(score) < PROVEN:
                yield Sample(number, score, game.outcome.score_for(Colour(ply % 2)))


def gomocup(player: str, corpus: Path) -> Iterator[Sample]:
    """Games that a crash or the clock decided are left out."""
    agents = {rule: evo.player(player, rule) for rule in Rule}
    with (corpus / "games/index.csv").open(newline="") as index:
        rows = [
            row
            for row in csv.DictReader(index)
            if row["winner_on_board"] or row["winner_declared"] == "draw"
        ]
    for number, row in enumerate(rows):
        rule, outcome = Rule(row["rule"]), Outcome(row["winner_on_board"] or "draw")
        (record,) = read_records(corpus / "games" / row["file"], rule)
        for ply in range(FIRST_PLY, len(record.moves), STRIDE):
            board = Board(record.size, rule, record.moves[:ply])
            score = agents[rule].think(board).score
            if abs(score) < PROVEN:
                yield Sample(number, score, outcome.score_for(board.to_move))


def losses(samples: list[Sample], scale: float) -> np.ndarray:
    """Each game's summed log loss."""
    games, scores, results = map(np.array, zip(*samples, strict=True))
    chances = np.array([chance_at(score, scale) for score in scores])
    return np.bincount(games, -results * np.log(chances) - (1 - results) * np.log(1 - chances))


def report(title: str, samples: list[Sample], scale: float) -> None:
    by_scale = np.array([losses(samples, each) for each in SCALES])
    games = by_scale.shape[1]
    # The positions of a game share its result, so whole games are resampled.
    weights = np.random.default_rng(0).multinomial(games, [1 / games] * games, RESAMPLES)
    low, high = np.quantile(SCALES[(by_scale @ weights.T).argmin(axis=0)], [0.025, 0.975])
    best = SCALES[by_scale.sum(axis=1).argmin()]
    chances = np.array([chance_at(sample.score, scale) for sample in samples])
    results = np.array([sample.result for sample in samples])
    briers = (np.mean((said - results) ** 2) for said in (chances, 0.5))
    bands = [(floor <= chances) & (chances < ceiling) for floor, ceiling in pairwise(BANDS)]
    cells = (
        f"{title} | {games} | {len(samples):,} | {best:.0f} ({low:.0f} to {high:.0f})",
        "{:.3f} ({:.3f})".format(*briers),
        *(f"{chances[band].mean():.0%}, {results[band].mean():.0%}" for band in bands),
    )
    print("|", " | ".join(cells), "|", flush=True)


def main(name: str, games: str, nodes: str, corpus: str) -> None:
    player = f"{name},nodes={nodes}"
    own = list(self_play(player, int(games)))
    scale = round(min(SCALES, key=lambda scale: losses(own, scale).sum()))
    genome = genome_named(name)
    table = f"TABLE_SCALE = {scale / unit_of(genome):.2f}"
    setting = table if genome.network is None else f"LEARNER_SCALE = {scale}"
    print(f"The scale in use is {scale_of(genome):.0f}, and the fit is {scale}.")
    print(f"To adopt it, set {setting} in evo/players/odds.py.")
    report(f"`{name}` | Self-play", own, scale)
    report(f"`{name}` | Gomocup", list(gomocup(player, Path(corpus))), scale)


if __name__ == "__main__":
    main(*sys.argv[1:])
