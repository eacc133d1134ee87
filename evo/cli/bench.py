"""`evo-gomoku bench`"""

from evo.cli.options import AsJson
from evo.cli.output import print_json


def bench(as_json: AsJson = False) -> None:
    """Measure speed on one core, and print the signature of the work done."""
    from evo.api import benchmark

    speed = benchmark.bench()
    if as_json:
        print_json(vars(speed))
        return
    print(f"tg3 against itself  {speed.games_per_second:>12,.0f} games a second")
    print(f"                    {speed.moves_per_second:>12,.0f} moves a second")
    print(f"search              {speed.nodes_per_second:>12,.0f} nodes a second")
    print(f"signature           {speed.signature:>12}")
    print(f"learner's search    {speed.learner_nodes_per_second:>12,.0f} nodes a second")
    print(f"learner's signature {speed.learner_signature:>12}")
