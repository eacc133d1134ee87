"""One tournament with no run around it."""

from collections.abc import Sequence
from functools import cache, partial

from evo.genome.genome import Genome
from evo.genome.layout import Genes, centre_of
from evo.genome.model import Model, address_of
from evo.players.player import Player
from evo.roster import opponent_named
from evo.runs.settings import Settings
from evo.training.evolution import TOURNAMENT, rng_for
from evo.training.fitness import Round, Standings, as_guests
from evo.training.hooks import Hooks
from evo.training.warm_up import warm_up_games
from evo.workers import Workers

_warm_up_once = cache(warm_up_games)


def evaluate_with(
    workers: Workers, genes: Genes, like: Genome, settings: Settings, own_players: Sequence[Player]
) -> Standings:
    """As for a run's founders, except that any opponents take all the guest games.

    All play with the network or the model of `like`, and teach it nothing.
    """
    address_of(like.model)  # refuse one that has only its name
    model = like.model if isinstance(like.model, Model) else None
    Hooks(opponents=own_players, model=model).check(settings)
    named = [opponent_named(name, settings.rule) for name in settings.opponents]
    guests = [*named, *own_players] or [like.with_genes(centre_of(genes))]
    workers.prepare(partial(_warm_up_once, settings.genome))
    players, rng = as_guests(guests, settings.budget_at(0)), rng_for(settings, 0, TOURNAMENT)
    networks = [like.network] if like.network else []
    games = Round(genes, players, settings, 0, rng, networks, model=model, keeps_games=True)
    return games.play(workers).standings
