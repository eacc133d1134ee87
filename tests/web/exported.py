"""Asking an exported page and Python the same questions."""

import random

import numpy as np

from evo.board.board import Board
from evo.board.points import point_name, point_names
from evo.genome.genome import Genome
from evo.genome.layout import Kind, as_kind
from evo.genome.storage import write_genome
from evo.players.agent import Agent
from evo.report.exported.page import limits_of
from evo.roster import genome_named

START = """async () => {
  const { start } = await import("machine.js");
  window.machine = await start(JSON.parse(document.getElementById("agent").textContent).machine);
}"""
CHOOSE = """async ([games, player]) => {
  const answers = [];
  for (const moves of games) answers.push(await machine.choose(moves, player));
  return answers;
}"""


def players_of_each_kind(folder, rule):
    """Names, by kind. The network has every gene of its hidden layer in use."""
    table = genome_named("champion1", rule).genes
    genes = as_kind(table[None], Kind.LAYERED)[0]
    genes[len(table) :] = np.random.default_rng(0).uniform(0.4, 0.6, len(genes) - len(table))
    write_genome(path := folder / f"network-{rule}.json", Genome(genes))
    return {Kind.TABLE: "champion1", Kind.LAYERED: str(path), Kind.LEARNER: "champion"}


def some_games(count, size, rule):
    """Every position of careless games, from the empty board to the move before the end."""
    rng, agent, games = random.Random(count), Agent(genome_named("champion1", rule), depth=1), []
    while len(games) < count:
        board = Board(size, rule)
        while board.outcome is None:
            games.append(point_names(board.moves))
            is_careless = rng.random() < 0.15
            board.play(rng.choice(board.empty_points()) if is_careless else agent.move(board))
    return games[:count]


def pages_answers(page, games, budget):
    """After START."""
    return page.evaluate(CHOOSE, [games, limits_of(budget)])


def pythons_answers(player, games, budget, size, rule):
    searcher, answers = Agent(genome_named(player, rule), budget).searcher, []
    for moves in games:
        searcher.forget()
        result = searcher.think(Board(size, rule, moves))
        answers.append(result._asdict() | {"move": point_name(result.move)})
    return answers
