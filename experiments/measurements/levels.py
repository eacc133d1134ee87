"""Play each level against the one below, and the first against tg1. Prints a Markdown table.

python experiments/measurements/levels.py GAMES [FIRST_LEVEL [LAST_LEVEL]]
"""

import sys

import evo
from evo.players.levels import SKILLS


def main(games: int, first: int = 1, last: int = len(SKILLS)) -> None:
    ladder = ["tg1", *SKILLS]
    print("| Player | Nodes | Oversight | Against | Wins, draws, losses | Score |")
    print("|---|---|---|---|---|---|")
    for below, name in zip(ladder[first - 1 :], ladder[first : last + 1], strict=False):
        match = evo.match(name, below, games, workers=1)
        skill, (low, high) = SKILLS[name], match.score_interval
        print(
            f"| `{name}` | {skill.nodes:,} | {skill.oversight:.1%} | `{below}` "
            f"| {match.wins}, {match.draws}, {match.losses} "
            f"| {match.score:.2f} ({low:.2f} to {high:.2f}) |",
            flush=True,
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
