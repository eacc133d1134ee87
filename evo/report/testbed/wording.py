"""How the report says numbers, and what its terms mean."""

from evo.report.testbed.markup import Html, joined, tag
from evo.testbed.rates import GAME_SIGNIFICANCE, SIGNIFICANCE, Rate, Rise
from evo.testbed.sessions import WINS_TO_RISE
from evo.testbed.subjects import STRONG

NO_CHANCE = "no chance"

TERMS = {
    "Key": "A pattern that wins by force for its maker, were the maker to move. Each is proved by "
    "search. From the simplest up: an open four; an open three; a point that makes two fours "
    "(double four), a four and an open three (four three) or two open threes (crossed threes); any "
    "other run of fours (win by fours); any other run of threats (win by threes).",
    "Used, missed": "The maker had the move and a key, and played it, or played no key. A key that "
    "stays on the board is a new chance each turn. Rates leave out open fours.",
    "Blocked, let through": "The opponent made a key, and the reply removed it, or did not.",
    "Bypassed, unsettled, stage": "The maker used a key of another kind instead; the game ended "
    "first, or the search could not tell; the key was a later step of a win under way, which can "
    "be used or missed like any other, but comes too late to be blocked.",
    "Chance, interval": "A rate is the share of chances that were taken. “No chance” means that "
    "the case never arose, which says nothing of what the player knew. Bars and square brackets "
    "are Wilson's 95% intervals. They take chances to be independent, so are somewhat too narrow.",
    "Rise": "The one step up that fits a rate best. It is reported only if Fisher's exact test on "
    f"the chances gives p ≤ {SIGNIFICANCE} and a t-test on the games p ≤ {GAME_SIGNIFICANCE}, "
    "after allowing for every place where the step could lie. Places that fit nearly as well are "
    "given in brackets. Slow learning shows as a step part of the way through. A small change, or "
    "one in a short session, can go unseen; and in a large study, a few rates may rise by luck.",
    "Element": "A line on which a point would make an open three or better, for either side. The "
    "point is forcing if the mover would make it, and preventing if the opponent would.",
    "MAXLVLACH": "A move's place in the TG bot's ranking of the points on offer, from 0 for the "
    "worst to 1 for the best. The bot ranks a point by the stones that it joins or stops on its "
    "two best lines.",
    "NFPMACH, STFPE, NFL, NPL": "The elements in the move; those left in other points; the forcing "
    "points on offer; the preventing points on offer.",
    "Borrowed": "A key that an opponent used first (shown), and the player afterwards. It is "
    "turned if the player used an orientation that no opponent had, and found alone if the player "
    "used it first. Keys are told apart by their stones, so a kind has many. Stages count as uses, "
    "and open fours do not.",
}
SESSION_TERMS = {
    "Strong moves": f"Of all a subject's moves, those with a MAXLVLACH of {STRONG} or more.",
    "Threats seen": "Of the turns that offered a forcing or a preventing point, those on which the "
    "subject played one.",
    "Level": f"The bot's, from 1 to 3. It goes up after {WINS_TO_RISE} wins in a row, so a subject "
    "who improves may win no more often.",
    "Latency": "The time that a subject took over a move. A move is interrupted, and left out of "
    "means, if the board was out of sight or the server was away during the turn.",
    "Mark": "A press of “This game is decided” or of “I noticed something”.",
    "Repeated": "The bot never varies, so a game can be learnt by heart. One is repeated if the "
    "subject had played it before, anywhere on the board and turned any way, up to the move that "
    "began the forced win. Its result stands, but no rate, rise, key or mean counts it.",
    "Unfinished": "A game that was left, or is still in play. Its moves count, but it is neither "
    "won nor lost.",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def rate_text(rate: Rate) -> str:
    return f"{rate.taken:,} of {rate.chances:,} ({rate.share:.0%})"


def rate_cell(rate: Rate, with_interval: bool = False) -> Html:
    if not rate.chances:
        return tag("small", NO_CHANCE)
    low, high = rate.interval
    interval = f" [{100 * low:.0f}–{100 * high:.0f}]" if with_interval else ""
    return joined(f"{rate.share:.0%} ", tag("small", f"{rate.taken}/{rate.chances}{interval}"))


def first_cell(first: int | None, rate: Rate, unit: str) -> object:
    """When a thing was first done, where `unit` is game or generation."""
    if first is not None:
        return f"{unit} {first}"
    return "never" if rate.chances else tag("small", NO_CHANCE)


def rise_text(rise: Rise, unit: str) -> Html:
    doubt = f" (or anywhere from {rise.earliest} to {rise.latest})" * (rise.earliest < rise.latest)
    change = f"{doubt}: from {rate_text(rise.before)} before to {rate_text(rise.after)} since"
    return joined(tag("strong", f"rose at {unit} {rise.at}"), change)


def glossary(terms: dict[str, str]) -> Html:
    return tag("dl", *(joined(tag("dt", term), tag("dd", text)) for term, text in terms.items()))
