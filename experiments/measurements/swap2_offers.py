"""Play out the champion's Swap2 offers against itself, and print Black's score.

python experiments/measurements/swap2_offers.py GAMES NODES [RULE]
"""

import random
import statistics
import sys

from evo.board.board import Board
from evo.board.rules import Colour, Rule
from evo.players.agent import Agent, agents_answer
from evo.roster import genome_named
from evo.search.budget import Budget


def blacks_score(champion: Agent, rule: Rule, seed: int) -> float:
    board = Board(rule=rule)
    champion.start(board, seed)
    board.reset(agents_answer(champion, board, random.Random(seed)).stones)
    while board.outcome is None:
        board.play(champion.move(board))
    return board.outcome.score_for(Colour.BLACK)


def main(games: str, nodes: str, rule_name: str = Rule.FREESTYLE) -> None:
    rule = Rule.named(rule_name)
    champion = Agent(genome_named("champion", rule), Budget(nodes=int(nodes)))
    scores = [blacks_score(champion, rule, seed) for seed in range(int(games))]
    margin = 1.96 * statistics.stdev(scores) / len(scores) ** 0.5
    print(f"{rule}: Black scores {statistics.mean(scores):.2f} ± {margin:.2f} in {games} games")


if __name__ == "__main__":
    main(*sys.argv[1:])
