"""Fit how an agent's scores read as chances under each rule, and check that on Gomocup's games.

python experiments/measurements/winning_chances.py PLAYER GAMES NODES CORPUS

The fit is to self-play. CORPUS holds games/index.csv and the games that it lists. Prints rows for
the table in docs/explanations/chances.md, and the odds for evo/players/chances.py.
"""

import csv
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

import evo
from evo.arena.books import book
from evo.arena.games import play_game
from evo.arena.openings import Purpose
from evo.board.board import Board
from evo.board.rules import DEFAULT_SIZE, Colour, Outcome, Rule
from evo.players.chances import Odds, unit_of
from evo.records.formats import read_records
from evo.roster import genome_named
from evo.search.state import PROVEN

STRIDE = 3  # odd, so that both colours are sampled
FIRST_PLY = 6  # the stones before it are the tournament's
BANDS = (0, 0.2, 0.4, 0.6, 0.8, 1)


class Sample(NamedTuple):
    """A position whose end the search did not see. Its figures are for the side to move."""

    mover: Colour
    score: int
    result: float


def self_play(player: str, rule: Rule, games: int) -> Iterator[Sample]:
    black, white = evo.player(player, rule), evo.player(player, rule)
    # Against itself an agent plays the same game with either colour, so each opening is used once.
    for opening in book(DEFAULT_SIZE, rule, Purpose.EVALUATION)[:games]:
        game = play_game(Board(rule=rule), black, white, opening)
        for ply, score in enumerate(game.scores, len(opening)):
            if score is not None and abs(score) < PROVEN:
                yield Sample(Colour(ply % 2), score, game.outcome.score_for(Colour(ply % 2)))


def gomocup(player: str, corpus: Path) -> Iterator[tuple[Rule, Sample]]:
    """Games that a crash or the clock decided are left out."""
    agents = {rule: evo.player(player, rule) for rule in Rule}
    with (corpus / "games/index.csv").open(newline="") as index:
        rows = list(csv.DictReader(index))
    for row in rows:
        if not row["winner_on_board"] and row["winner_declared"] != "draw":
            continue
        rule, outcome = Rule(row["rule"]), Outcome(row["winner_on_board"] or "draw")
        (record,) = read_records(corpus / "games" / row["file"], rule)
        for ply in range(FIRST_PLY, len(record.moves), STRIDE):
            board = Board(record.size, rule, record.moves[:ply])
            score = agents[rule].think(board).score
            if abs(score) < PROVEN:
                yield rule, Sample(board.to_move, score, outcome.score_for(board.to_move))


def forecasts(samples: list[Sample], scale: float, flattery: float) -> np.ndarray:
    """A row for each position: Black's chance as it is said, and what Black then scored."""
    rows = []
    for mover, score, result in samples:
        is_black = mover is Colour.BLACK
        row = np.array([Odds(scale, -flattery if is_black else flattery).chance(score), result])
        rows.append(row if is_black else 1 - row)
    return np.reshape(rows, (-1, 2))


def fitted(samples: list[Sample]) -> tuple[float, float]:
    """The scale and the flattery with the least cross-entropy."""

    def loss(guess: np.ndarray) -> float:
        said, scored = forecasts(samples, np.exp(guess[0]), guess[1]).T
        return -np.mean(scored * np.log(said) + (1 - scored) * np.log(1 - said))

    log_scale, flattery = minimize(loss, [5.0, 0.0]).x
    return float(np.exp(log_scale)), float(flattery)


def report(title: str, rows: np.ndarray) -> None:
    said, scored = rows.T
    briers = (np.mean((forecast - scored) ** 2) for forecast in (said, 0.5))
    bands = [(floor <= said) & (said < ceiling) for floor, ceiling in pairwise(BANDS)]
    cells = (
        f"{title} | {len(rows):,}",
        "{:.3f} ({:.3f})".format(*briers),
        *(f"{said[band].mean():.0%}, {scored[band].mean():.0%}" for band in bands),
    )
    print("|", " | ".join(cells), "|", flush=True)


def main(name: str, games: str, nodes: str, corpus: str) -> None:
    player, fits = f"{name},nodes={nodes}", {}
    for rule in Rule:
        samples = list(self_play(player, rule, int(games)))
        fits[rule] = fitted(samples)
        report(f"`{name}` | Self-play, {rule}", forecasts(samples, *fits[rule]))
    others = [forecasts([each], *fits[rule]) for rule, each in gomocup(player, Path(corpus))]
    report(f"`{name}` | Gomocup", np.vstack(others))
    for rule, (scale, flattery) in fits.items():
        unit = unit_of(genome_named(name, rule))
        print(f"Rule.{rule.name}: ({scale / unit:.3g}, {flattery:.2f}),")


if __name__ == "__main__":
    main(*sys.argv[1:])
