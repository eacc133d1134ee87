"""`evo-gomoku status`"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from evo.cli.options import AsJson
from evo.cli.output import print_json, print_table
from evo.errors import RunError
from evo.system.files import MEGABYTE

if TYPE_CHECKING:
    from evo.runs.run import Run

SHOWN_SETTINGS = ("rule", "size", "strategy", "population", "seed")


def status(
    runs: Annotated[list[Path], Argument(help="Run folders, or a folder of runs.")],
    as_json: AsJson = False,
) -> None:
    """Say how strong a run is and whether it is still rising, or compare several runs."""
    from evo.runs.run import Run
    from evo.web.folder import ServedFolder

    folders = [
        [given / run.relative_to(found.path) for run in found.runs().values()] or [given]
        for given in runs
        for found in [ServedFolder(given)]
    ]
    if folders != [runs[:1]]:
        _print_several([folder for some in folders for folder in some], as_json)
    elif as_json:
        print_json(status_of(Run(runs[0])))
    else:
        _print_one(Run(runs[0]))


def status_of(run: "Run") -> dict[str, Any]:
    from evo.report.status import facts_of

    fork = run.fork and run.fork.model_dump()
    own = {"digest": run.digest, "hooks": run.hooks, "fork": fork, "bytes": _size_of(run)}
    return {"run": run.location, **facts_of(run), **own}


def print_summary(run: "Run", *details: str, flags: Sequence[object] = ()) -> None:
    """What `status` and the end of `train` both say, with `details` before the next steps."""
    from evo.cli.advice import next_steps
    from evo.report.status import state_sentence, summary

    print(state_sentence(run), *summary(run), "", *details, sep="\n")
    print("\nTry next:", *next_steps(run, flags), sep="\n  ")


def _print_one(run: "Run") -> None:
    facts = [("digest", run.digest), *((n, getattr(run.settings, n)) for n in SHOWN_SETTINGS)]
    facts += run.hooks.items()
    if run.fork:
        facts.append(("fork of", f"{run.fork.source}, after generation {run.fork.generation}"))
    facts += [
        ("changed", f"{each.setting} from {each.old} to {each.new} at generation {each.generation}")
        for each in run.changes
    ]
    print_summary(run, *(f"{name:<11} {fact}" for name, fact in facts))


def _print_several(folders: list[Path], as_json: bool) -> None:
    """A run that cannot be read has its error in its place, and does not hide the others."""
    from evo.cli.advice import playoff_command
    from evo.report.learning import verdicts
    from evo.report.strength import comparison
    from evo.runs.run import Run

    runs, statuses = {}, []
    for folder in dict.fromkeys(folders):
        try:
            statuses.append(status_of(run := Run(folder)))
            runs[str(folder)] = run
        except RunError as error:
            if not folder.exists():
                raise
            statuses.append({"run": str(folder), "error": str(error)})
    if as_json:
        print_json(statuses)
        return
    settings = _settings_that_differ(list(runs.values()))
    header = ["run", *settings, "state", "generation", "games", "time", "centre's Elo", "trend"]
    rows = [_row(each, settings) for each in statuses if "error" not in each]
    print_table([*header, "disk"], rows)
    errors = [each["error"] for each in statuses if "error" in each]
    print("", *comparison(runs), *verdicts(runs), *errors, sep="\n")
    if len(runs) > 1:
        print("\nTo let them play it out:", playoff_command(list(runs.values())), sep="\n  ")


def _settings_that_differ(runs: list["Run"]) -> list[str]:
    """Among the runs on which they have an effect."""
    values: dict[str, set[str]] = {}
    for run in runs:
        for name, value in run.settings.model_dump(exclude=set(run.settings.ignored())).items():
            values.setdefault(name, set()).add(repr(value))
    return [name for name, different in values.items() if len(different) > 1]


def _row(facts: dict[str, Any], settings: list[str]) -> list[str]:
    from evo.report.status import time_text
    from evo.report.strength import COURSES

    elo = "{elo:+z.0f} ({elo_low:+z.0f} to {elo_high:+z.0f}) at {rating_nodes:,} nodes"
    return [
        facts["run"],
        *(_setting_text(facts["settings"][name]) for name in settings),
        facts["state"],
        f"{facts['generation']:,}",
        f"{facts['games']:,}",
        time_text(facts["seconds"]),
        elo.format(**facts) if facts["rating_games"] else "not rated",
        COURSES[facts["rising"]],
        f"{facts['bytes'] / MEGABYTE:,.1f} MB",
    ]


def _setting_text(value: object) -> str:
    text = ",".join(value) if isinstance(value, list) else str(value)
    return text if value is not None and text else "none"


def _size_of(run: "Run") -> int:
    size = 0
    for path in [run.folder] if run.folder.is_file() else run.files.rglob("*"):
        with suppress(OSError):  # a trainer thins its checkpoints out
            size += path.stat().st_size * path.is_file()
    return size
