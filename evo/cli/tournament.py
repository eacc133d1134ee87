"""`evo-gomoku tournament`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from evo.cli import options
from evo.cli.match import DEFAULT_GAMES, game_text, print_caveats
from evo.cli.output import print_json, print_table
from evo.cli.progress import progress, reporting
from evo.cli.stopping import stoppable

if TYPE_CHECKING:
    from evo.arena.tournaments import Tournament


def tournament(
    players: Annotated[list[str], Argument(help=options.PLAYER_HELP)],
    games: Annotated[int, Option(help="In each match.")] = DEFAULT_GAMES,
    gauntlet: Annotated[
        bool, Option("--gauntlet", help="Only the first player meets the others.")
    ] = False,
    champions: Annotated[
        int | None, Option(help="Enter this many of each RUN's champions, first to last.")
    ] = None,
    size: options.PlayersSize = None,
    rule: options.PlayersRule = None,
    openings: options.OpeningsFile = None,
    seed: options.Seed = 0,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    save: options.SaveFile = None,
    plot: Annotated[Path, Option(metavar="FILE", help="A PNG, SVG or PDF.")] = Path(
        "tournament.png"
    ),
    force: options.Force = False,
    as_json: options.AsJson = False,
) -> None:
    """Rate several players, or one run's generations. The first player stands at 0 Elo."""

    def report(result: "Tournament", is_plotted: bool) -> None:
        if as_json:
            print_json(_facts(result) | {"plot": str(plot) if is_plotted else None})
            return
        _print_cross_table(result)
        print(f"The games were {game_text(result.matches[0])}.")
        print_caveats(result.matches)
        if is_plotted:
            print(f"Plot: {plot}")

    with stoppable(), reporting(report) as on_result, progress() as show:
        from evo.api import tournaments

        tournaments.tournament(
            *players,
            games=games,
            gauntlet=gauntlet,
            champions=champions,
            size=size,
            rule=rule,
            openings=openings,
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            save=save,
            plot=plot,
            force=force,
            on_progress=show,
            on_result=on_result,
        )


def _facts(result: "Tournament") -> dict[str, Any]:
    names = [rating.name for rating in result.ratings]
    players = [
        {key: getattr(rating, key) for key in ("name", "wins", "draws", "losses", "score", "elo")}
        | dict(zip(("elo_low", "elo_high"), rating.elo_interval, strict=True))
        for rating in result.ratings
    ]
    return {
        "size": result.matches[0].size,
        "rule": result.matches[0].rule,
        "players": players,
        "cross_table": [[result.score(row, column) for column in names] for row in names],
        "games": sum(len(match.games) for match in result.matches),
        "distinct_games": sum(match.distinct_games for match in result.matches),
        "forfeits": sum(len(match.forfeits) for match in result.matches),
    }


def _print_cross_table(result: "Tournament") -> None:
    ranked = result.listing
    rows = []
    for place, rating in enumerate(ranked, 1):
        is_anchor = rating is result.ratings[0]
        interval = "" if is_anchor else "{:+z.0f} to {:+z.0f}".format(*rating.elo_interval)
        scores = (result.score(rating.name, other.name) for other in ranked)
        cells = ["-" if score is None else f"{score:.2f}" for score in scores]
        elo = "0" if is_anchor else f"{rating.elo:+z.0f}"
        rows.append([place, rating.name, elo, interval, f"{rating.score:.3f}", *cells])
    places = [str(place) for place in range(1, len(ranked) + 1)]
    print_table(["", "player", "Elo", "95% interval", "score", *places], rows)
