"""Small pictures, as markup: a study needs hundreds, which matplotlib would take minutes over."""

from collections.abc import Mapping, Sequence

from evo.board.points import coordinates, parse_point
from evo.board.rules import Colour
from evo.report.testbed.markup import Html, tag
from evo.report.testbed.wording import rate_text
from evo.testbed.rates import Rate, Rise

WIDTH, HEIGHT = 206, 124
LEFT, RIGHT, TOP, BOTTOM = 32, 202, 24, 96  # of a chart's plotting area
MOST_TICKS = 8
LEAST_VIEW = 9  # lines of a board
VIEW_MARGIN = 1


def rate_chart(title: str, rates: Mapping[int, Rate], rise: Rise | None) -> Html:
    """A rate by the game's number, with its intervals, and the step if it rose."""
    last = max(rates)

    def x(game: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (game - 0.5) / last, 1)

    def y(share: float) -> float:
        return round(BOTTOM + (TOP - BOTTOM) * share, 1)

    parts = [tag("text", title, x=0, y=12, class_="title")]
    for share in 0, 0.5, 1:
        parts.append(tag("path", d=f"M{LEFT} {y(share)}H{RIGHT}", class_="grid"))
        parts.append(tag("text", f"{share:.0%}", x=LEFT / 2, y=y(share) + 3))
    ticks = range(1, last + 1, -(-last // MOST_TICKS))
    parts += [tag("text", game, x=x(game), y=BOTTOM + 14) for game in ticks]
    parts.append(tag("text", "game", x=(LEFT + RIGHT) / 2, y=HEIGHT - 3))
    for game, rate in rates.items():
        if rate.chances:
            low, high = map(y, rate.interval)
            hint = tag("title", f"Game {game}: {rate_text(rate)}")
            parts.append(tag("path", d=f"M{x(game)} {low}V{high}", class_="interval"))
            parts.append(tag("circle", hint, cx=x(game), cy=y(rate.share), r=2.4))
    if rise:
        step = f"M{LEFT} {y(rise.before.share)}H{x(rise.at - 0.5)}V{y(rise.after.share)}H{RIGHT}"
        parts.append(tag("path", d=step, class_="rise"))
    return _svg(f"{title}, game by game", f"0 0 {WIDTH} {HEIGHT}", "chart", parts)


def small_board(points: Sequence[str], size: int) -> Html:
    """The part of the board that is in play after these moves, with a dot on the last."""
    cells = [coordinates(parse_point(point)) for point in points]
    spans = [(min(places), max(places)) for places in zip(*cells, strict=True)]
    spans = spans or [(0, size - 1)] * 2
    side = min(size, max(LEAST_VIEW, *(high - low + 1 + 2 * VIEW_MARGIN for low, high in spans)))
    left, top = (min(max((low + high + 1 - side) // 2, 0), size - side) for low, high in spans)
    parts = [tag("path", d="".join(f"M0 {at}H{size - 1}M{at} 0V{size - 1}" for at in range(size)))]
    for number, (column, row) in enumerate(cells):
        parts.append(
            tag("circle", cx=column, cy=row, r=0.46, class_=Colour(number % 2).name.lower())
        )
    parts += [tag("circle", cx=column, cy=row, r=0.22, class_="last") for column, row in cells[-1:]]
    view = f"{left - 0.5} {top - 0.5} {side} {side}"
    return _svg(f"The board after {len(points)} moves", view, "board", parts)


def key_form(form: str) -> Html:
    rows = (" ".join(row).replace("x", "●").replace(".", "·") for row in form.split("/"))
    return tag("pre", "\n".join(rows))


def _svg(description: str, view: str, look: str, parts: Sequence[Html]) -> Html:
    return tag("svg", *parts, viewBox=view, class_=look, role="img", **{"aria-label": description})
