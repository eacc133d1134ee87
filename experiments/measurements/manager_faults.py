"""Count one engine's faults in games saved by c-gomoku-cli, and exit 1 if there are any.

python experiments/measurements/manager_faults.py NAME MS GAMES.sgf...

The manager forgives a move that is over a second late, so each move's time is checked here.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from sgfmill import sgf, sgf_grammar

ENDINGS = ("illegal move", "forbidden move", "crash", "time forfeit", "Unterminated")


def faults_in(path: Path, name: str, ms: int) -> int:
    endings: Counter[str] = Counter()
    times, games = [], 0
    for tree in sgf_grammar.parse_sgf_collection(path.read_bytes()):
        root, *nodes = sgf.Sgf_game.from_coarse_game_tree(tree).get_main_sequence()
        colours = [colour for colour in "BW" if root.get(f"P{colour}") == name]
        games += bool(colours)
        if any(not root.get("RE").startswith(colour) for colour in colours):
            endings.update(ending for ending in ENDINGS if ending in root.get_raw("TE").decode())
        for node in nodes:
            if any(map(node.has_property, colours)):
                times += [int(taken) for taken in re.findall(r"(\d+)ms", node.get("C"))]
    if not times:
        sys.exit(f"{path}: no move by {name}")
    late = sum(taken > ms for taken in times)
    print(
        f"{path.name}: {games} games, {len(times)} moves, longest {max(times)} ms, {late} late,",
        ", ".join(f"{ending.lower()} {endings[ending]}" for ending in ENDINGS),
    )
    return late + endings.total()


if __name__ == "__main__":
    name, ms, *files = sys.argv[1:]
    sys.exit(sum(faults_in(Path(file), name, int(ms)) for file in files) > 0)
