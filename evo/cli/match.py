"""`evo-gomoku match`"""

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from evo.board.rules import Colour
from evo.cli import options
from evo.cli.output import print_json
from evo.cli.progress import progress, reporting
from evo.cli.stopping import stoppable
from evo.records.bargain import Bargain

if TYPE_CHECKING:
    from evo.arena.matches import Match, Tally

DEFAULT_GAMES = 100
SPRT_GAMES = 2000


def match(
    first: Annotated[str, Argument(metavar="A", help=options.PLAYER_HELP)],
    second: Annotated[str, Argument(metavar="B", help="A's opponent.")],
    games: Annotated[
        int | None, Option(help=f"[default: {DEFAULT_GAMES}, or at most {SPRT_GAMES} with --sprt]")
    ] = None,
    size: options.PlayersSize = None,
    rule: options.PlayersRule = None,
    openings: options.OpeningsFile = None,
    seed: options.Seed = 0,
    sprt: Annotated[bool, Option("--sprt", help="Stop once the answer is known.")] = False,
    elo0: Annotated[float, Option(help="The lead for A that --sprt calls none.")] = 0,
    elo1: Annotated[float, Option(help="The lead for A that --sprt looks for.")] = 20,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    save: options.SaveFile = None,
    force: options.Force = False,
    as_json: options.AsJson = False,
    swap2: Annotated[
        bool, Option("--swap2", help="Open by Swap2. A and B take the first seat in turn.")
    ] = False,
) -> None:
    """Play A against B, each opening with both colours. Every figure is for A."""
    total = games if games is not None else SPRT_GAMES if sprt else DEFAULT_GAMES

    def report(result: "Match", _: bool) -> None:
        verdict = {True: "stronger", False: "not stronger", None: "undecided"}[result.verdict]
        if as_json:
            print_json(_facts(result) | ({"sprt": verdict} if sprt else {}))
            return
        _print_result(result)
        if sprt:
            print(f"SPRT of {elo1:+g} against {elo0:+g} Elo: {verdict}")

    with stoppable(), reporting(report) as on_result, progress() as show:
        from evo.api import matches
        from evo.arena.ratings import Sprt

        matches.match(
            first,
            second,
            total,
            size=size,
            rule=rule,
            openings=openings,
            swap2=swap2,
            seed=seed,
            sprt=Sprt(elo0, elo1) if sprt else None,
            workers=workers,
            scheduler=scheduler,
            save=save,
            force=force,
            on_progress=lambda so_far: show(len(so_far.games) / total, _tally(so_far)),
            on_result=on_result,
        )


def game_text(result: "Match") -> str:
    return f"{result.size}x{result.size} {result.rule}"


def _tally(result: "Match | Tally") -> str:
    return f"{result.wins} wins, {result.draws} draws, {result.losses} losses"


def _facts(result: "Match") -> dict[str, Any]:
    return {
        "size": result.size,
        "rule": result.rule,
        "wins": result.wins,
        "draws": result.draws,
        "losses": result.losses,
        "as_black": result.as_black._asdict(),
        "as_white": result.as_white._asdict(),
        "score": result.score,
        "score_low": result.score_interval.low,
        "score_high": result.score_interval.high,
        "elo": result.elo,
        "elo_low": result.elo_interval.low,
        "elo_high": result.elo_interval.high,
        "distinct_games": result.distinct_games,
        "forfeits": len(result.forfeits),
        "moves": result.moves,
        "seconds": result.seconds,
    }


def _print_result(result: "Match") -> None:
    print("{} against {}:".format(*result.names), _tally(result), f"({game_text(result)})")
    print(f"As Black: {_tally(result.as_black)}. As White: {_tally(result.as_white)}.")
    print(
        "Score {:.3f} (95% interval {:.3f} to {:.3f})".format(result.score, *result.score_interval)
    )
    print("Elo {:+.0f} ({:+.0f} to {:+.0f})".format(result.elo, *result.elo_interval))
    if bargains := Counter(game.bargain for game in result.games if game.bargain):
        black, white = (bargains[Bargain(False, colour)] for colour in Colour)
        added = bargains.total() - black - white
        print(f"The second seat took Black in {black}, White in {white}, added stones in {added}.")
    print_caveats([result])


def print_caveats(matches: "list[Match]") -> None:
    if repeats := sum(len(each.games) - each.distinct_games for each in matches):
        print(f"{repeats} games repeated earlier ones, and do not narrow the intervals.")
    for reason, count in Counter(why for each in matches for why in each.forfeits).most_common():
        print(f"{count} forfeited by {reason}")
