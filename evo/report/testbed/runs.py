"""The section that says what a run learnt, and when."""

from collections.abc import Iterator, Sequence

from evo.report.testbed import plots
from evo.report.testbed.markup import Html, picture, table, tag
from evo.report.testbed.plots import Rows, words
from evo.report.testbed.wording import NO_CHANCE, first_cell, rate_cell, rate_text, rise_text
from evo.testbed.chances import Deed
from evo.testbed.enrolment import UNEVOLVED
from evo.testbed.lessons import Lesson, Verdict
from evo.testbed.rates import first_taken

HEADINGS = {
    Deed.USE: ("Using its own keys", "first used"),
    Deed.BLOCK: ("Blocking its opponents' keys", "first blocked"),
}


def section(run: str, start: str | None, lessons: Sequence[Lesson], counts: Rows) -> Iterator[Html]:
    """`counts` are the run's rows of the probe `generations`."""
    reigns = list(lessons[0].rates)
    yield tag(
        "p",
        f"Champions were tested from these generations: {', '.join(map(str, reigns))}. A rise is "
        "dated by the first champion to show it, so it came after the one before. ",
        _beginning(start),
    )
    for deed, (heading, first) in HEADINGS.items():
        rows = [_finding(lesson) for lesson in lessons if lesson.deed is deed]
        yield tag("h3", heading)
        yield table(("key", first, "finding"), rows, text=(first, "finding"))
    if counts:
        rises = {(each.kind, each.deed): each.rise for each in lessons if each.rise}
        yield tag("h3", "Champion by champion")
        guide = "Bars are 95% intervals, and a green step marks a rise. No dot means no chance."
        yield tag("p", guide)
        yield picture(plots.generations(counts, rises), f"Keys used and blocked by {run}")
    for deed, (heading, _) in HEADINGS.items():
        met = [lesson for lesson in lessons if lesson.deed is deed and lesson.total.chances]
        yield tag("h4", f"{heading}: rate, count and 95% interval")
        yield table(
            ("generation", *(lesson.kind for lesson in met)),
            [[at, *(rate_cell(each.rates[at], True) for each in met)] for at in reigns if met],
        )


def _beginning(start: str | None) -> str:
    owed = "what generation 0 can do is owed to the search"
    if start is None:
        return f"A champion searches, so {owed}, or to whatever the run began from."
    if start.lower() == UNEVOLVED:
        return f"The run began from unevolved genes, so {owed} and to those, not to evolution."
    return f"The run began from {start}, so {owed} and to all that was learnt before this run."


def _finding(lesson: Lesson) -> list[object]:
    first = first_cell(first_taken(lesson.rates.items()), lesson.total, "generation")
    return [words(lesson.kind), first, _verdict(lesson)]


def _verdict(lesson: Lesson) -> str:
    if lesson.rise:
        return rise_text(lesson.rise, "generation")
    if lesson.first_chance is None:
        return tag("small", NO_CHANCE)
    total = f"{rate_text(lesson.total)} over all champions"
    if lesson.verdict is Verdict.KNOWN:
        own = f"generation {lesson.first_chance}: {rate_text(lesson.rates[lesson.first_chance])}"
        return f"known at its first chance, in {own}; {total}"
    return (
        f"{'not learnt' if lesson.verdict is Verdict.NOT_LEARNT else 'too little to tell'}: {total}"
    )
