"""Who plays whom in a generation's tournament."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from evo.arena.games import Pairing
from evo.records.record import Opening
from evo.runs.settings import Settings

# Genomes meet only within leagues, so the cost of foresight grows in step with the population.
LEAGUE = 128
# With a layer's many genes, what counts is how many genomes are judged on how many positions.
LAYER_LEAGUE = 512


def split_into_leagues(population: int, settings: Settings) -> list[slice]:
    """Nearly equal runs of rows that start on even rows, which keeps mirrored pairs together."""
    count = math.ceil(population / (LAYER_LEAGUE if settings.has_layer else LEAGUE))
    starts = [population * league // count // 2 * 2 for league in range(count)]
    return [slice(start, end) for start, end in pairwise([*starts, population])]


def draw(
    members: int,
    guests: int,
    settings: Settings,
    openings: Sequence[Opening],
    rng: np.random.Generator,
) -> list[Pairing]:
    """Give each member of a league its games, as often with one colour as can be with the other.

    Members meet in pairs of games, one opening with both colours. Guests, numbered from -1 down,
    take the remaining games and stand in when a member is left without a partner.
    """
    seatings: list[tuple[int, int, int]] = []
    colour_debts = [0] * members  # games as Black, less games as White

    def meet(member: int, other: int, opening: int, games: int) -> None:
        is_black = colour_debts[member] < 0 or (colour_debts[member] == 0 and opening % 2 == 0)
        black, white = (member, other) if is_black else (other, member)
        seatings.extend([(black, white, opening), (white, black, opening)][:games])
        for seat, debt in ((black, 1), (white, -1)) if games == 1 else ():
            if seat >= 0:
                colour_debts[seat] += debt

    def some(limit: int) -> list[int]:
        return list(rng.integers(limit, size=members).tolist())

    for games_left in range(settings.games - settings.guest_games, 0, -2):
        rows = range(members) if settings.mirrors_meet else rng.permutation(members).tolist()
        order = [*rows, ~int(rng.integers(guests))]
        for member, other, opening in zip(
            order[::2], order[1::2], some(len(openings)), strict=False
        ):
            meet(member, other, opening, min(games_left, 2))
    for games_left in range(settings.guest_games, 0, -2):
        for member, (guest, opening) in enumerate(
            zip(some(guests), some(len(openings)), strict=True)
        ):
            meet(member, ~guest, opening, min(games_left, 2))
    first_seed = int(rng.integers(2**48))
    return [
        Pairing(black, white, openings[opening], first_seed + number)
        for number, (black, white, opening) in enumerate(seatings)
    ]
