"""`evo-gomoku status`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from evo.cli.options import AsJson
from evo.cli.output import print_json

if TYPE_CHECKING:
    from evo.runs.run import Run


def status(run: Annotated[Path, Argument(help="A run's folder.")], as_json: AsJson = False) -> None:
    """Say whether a run is training, how strong it is, and whether it is still rising."""
    from evo.report.status import state_sentence, summary
    from evo.runs.run import Run

    opened = Run(run)
    if as_json:
        print_json(status_of(opened))
        return
    facts = _progress_of(opened)
    print(state_sentence(opened), *summary(opened), "", sep="\n")
    settings, changes, hooks = facts.pop("settings"), facts.pop("changes"), facts.pop("hooks")
    facts |= {name: settings[name] for name in ("rule", "size", "strategy", "population", "seed")}
    for name, fact in (facts | hooks).items():
        print(f"{name:<11} {fact}")
    if opened.fork:
        print(f"fork of     {opened.fork.source}, after generation {opened.fork.generation}")
    for change in changes:
        print(
            "changed     {setting} from {old} to {new} at generation {generation}".format(**change)
        )
    print_next_steps(opened)


def print_next_steps(run: "Run") -> None:
    from evo.report.status import next_steps

    print("\nTry next:", *next_steps(run), sep="\n  ")


def status_of(run: "Run") -> dict[str, Any]:
    from evo.report.learning import learning_facts
    from evo.report.status import strength_facts

    facts = {"state": run.state, **_progress_of(run), "fork": run.fork and run.fork.model_dump()}
    return facts | strength_facts(run.curve) | learning_facts(run)


def _progress_of(run: "Run") -> dict[str, Any]:
    return {
        "generation": run.generation,
        "games": run.games,
        "seconds": round(run.latest.seconds, 1),
        "digest": run.digest,
        "champion": run.promotions[-1],
        **run.tg_scores,
        "settings": run.settings.model_dump(mode="json"),
        "changes": [change.model_dump() for change in run.changes],
        "hooks": run.hooks,
    }
