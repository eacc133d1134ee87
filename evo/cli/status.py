"""`evo-gomoku status`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from evo.cli.options import AsJson
from evo.cli.output import print_json

if TYPE_CHECKING:
    from evo.runs.run import Run


def status(run: Annotated[Path, Argument(help="A run's folder.")], as_json: AsJson = False) -> None:
    """Show how far a run has come. It may be training."""
    from evo.runs.run import Run

    facts = status_of(Run(run))
    if as_json:
        print_json(facts)
        return
    settings, changes = facts.pop("settings"), facts.pop("changes")
    facts |= {name: settings[name] for name in ("rule", "size", "strategy", "population", "seed")}
    for name, fact in facts.items():
        print(f"{name:<11} {fact}")
    for change in changes:
        print(
            "changed     {setting} from {old} to {new} at generation {generation}".format(**change)
        )


def status_of(run: "Run") -> dict[str, Any]:
    return {
        "generation": run.generation,
        "games": run.games,
        "seconds": round(run.latest.seconds, 1),
        "digest": run.digest,
        "champion": run.promotions[-1],
        **run.tg_scores,
        "settings": run.settings.model_dump(mode="json"),
        "changes": [change.model_dump() for change in run.changes],
    }
