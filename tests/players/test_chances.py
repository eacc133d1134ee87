import numpy as np
import pytest

import evo
from evo.arena.books import book
from evo.arena.games import play_game
from evo.arena.openings import Purpose
from evo.board.rules import Colour, Rule
from evo.genome.genome import Genome
from evo.genome.layout import Layout
from evo.players.chances import Odds, odds_of
from evo.roster import genome_named
from evo.search.state import PROVEN, WIN


def test_only_a_forced_result_is_certain():
    scores = (9 - WIN, 1 - PROVEN, -50, 0, 50, PROVEN - 1, WIN - 9)
    chances = [Odds(50).chance(score) for score in scores]
    assert chances == pytest.approx([0, 0.01, 0.274, 0.5, 0.726, 0.99, 1], abs=0.001)


def test_a_tables_scale_follows_its_weights():
    genome = genome_named("champion1")
    names = Layout().names
    is_shape = [name.startswith("weight.") and "+" not in name for name in names]
    doubled = Genome(np.where(is_shape, genome.genes * 2 ** (1 / 8), genome.genes))
    assert odds_of(doubled).scale == pytest.approx(2 * odds_of(genome).scale)


@pytest.mark.parametrize(("name", "moves"), [("tg3", "h8"), ("level9", "h8"), ("champion1", "")])
def test_there_is_no_chance_without_an_agents_search(name, moves):
    player = evo.player(name)
    assert player.think(evo.Board(moves=evo.parse_points(moves))).chance is None


@pytest.mark.slow
@pytest.mark.parametrize("name", ["champion1", "evolved", "champion"])
def test_the_favourite_scores_about_what_it_was_promised(name):
    black, white = (evo.player(f"{name},nodes=3000") for _ in range(2))
    odds, samples = odds_of(black.genome), []
    for opening in book(15, Rule.FREESTYLE, Purpose.EVALUATION)[:100]:
        game = play_game(evo.Board(), black, white, opening)
        for ply, score in enumerate(game.scores, len(opening)):
            if 0.6 < (chance := odds.chance(score)) < 0.9:
                samples.append((chance, game.outcome.score_for(Colour(ply % 2))))
    said, scored = np.mean(samples, axis=0)
    assert scored == pytest.approx(said, abs=0.1)


@pytest.mark.parametrize("name", ["champion", "champion1"])
@pytest.mark.parametrize("rule", Rule)
def test_both_colours_agree_on_a_position(name, rule):
    black, white = (odds_of(genome_named(name, rule), rule, colour) for colour in Colour)
    assert black.chance(70) + white.chance(-70) == pytest.approx(1)


def test_a_thought_carries_the_chance_for_its_rule_and_colour():
    player, board = evo.player("champion,nodes=2000", "renju"), evo.Board(rule="renju", moves="h8")
    thought = player.think(board)
    odds = odds_of(player.genome, Rule.RENJU, Colour.WHITE)
    assert thought.chance == odds.chance(thought.score)
