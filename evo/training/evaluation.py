"""One tournament with no run around it."""

from collections.abc import Sequence
from functools import cache, partial

from evo.genome.genome import Genome
from evo.genome.layout import Genes, Kind, centre_of
from evo.players.player import Player
from evo.roster import genome_named, opponent_named
from evo.runs.settings import Settings
from evo.training.evolution import TOURNAMENT, rng_for
from evo.training.fitness import Round, Standings, as_guests
from evo.training.hooks import Hooks
from evo.training.warm_up import warm_up_games
from evo.workers import Workers

_warm_up_once = cache(warm_up_games)


def evaluate_with(
    workers: Workers, genes: Genes, settings: Settings, own_players: Sequence[Player]
) -> Standings:
    """As for a run's founders, except that any opponents take all the guest games.

    Learners play with the network of `settings.start`, and teach it nothing.
    """
    Hooks(opponents=own_players).check(settings)
    network = None
    if settings.genome is Kind.LEARNER and settings.start is not None:
        network = genome_named(settings.start, settings.rule).network
    named = [opponent_named(name, settings.rule) for name in settings.opponents]
    guests = [*named, *own_players] or [Genome(centre_of(genes), network)]
    workers.prepare(partial(_warm_up_once, settings.genome))
    players, rng = as_guests(guests, settings.budget_at(0)), rng_for(settings, 0, TOURNAMENT)
    networks = [network] if network else []
    return Round(genes, players, settings, 0, rng, networks).play(workers).standings
