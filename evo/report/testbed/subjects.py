"""The overview of a study's subjects, and the section that each of them gets."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, median

from evo.report.testbed import plots
from evo.report.testbed.markup import Html, figure_of, gallery, joined, picture, table, tag
from evo.report.testbed.plots import words
from evo.report.testbed.sketches import key_form, rate_chart, small_board
from evo.report.testbed.wording import counted, first_cell, rate_cell, rate_text, rise_text
from evo.testbed.chances import KINDS, Deed
from evo.testbed.probes import ask
from evo.testbed.rates import Rise, by_time, first_taken, pooled
from evo.testbed.sessions import SIZE
from evo.testbed.subjects import Skill, Subject, SubjectGame, cohort, rises_in

MOVE_SKILLS = [skill for skill in Skill if skill is not Skill.GAMES_WON]
UNFINISHED = "unfinished"
REPEATED = "repeated"


def overview(db: sqlite3.Connection, subjects: Sequence[Subject]) -> Iterator[Html]:
    risen = [subject.rose_at for subject in subjects if subject.rose_at]
    finding = f"{len(risen)} of {counted(len(subjects), 'subject')} showed a clear rise"
    if risen:
        first, last = min(risen), max(risen)
        finding += f", at game {first}" if first == last else f", at games {first} to {last}"
    guide = " Rates are over the whole session, and those that rose are green."
    repeated = sum(subject.repeated for subject in subjects)
    yield tag("p", tag("strong", f"{finding}."), guide, _repeats(repeated))
    columns = (
        *("subject", "rose at game", "results", "won", UNFINISHED, "last level"),
        *(*MOVE_SKILLS, "borrowed", "latency, s"),
    )
    rows = [_summary(subject, place) for place, subject in enumerate(subjects, 1)]
    yield table(columns, rows, text=("results",))
    looks = "won", "drawn", "lost", UNFINISHED, f"won {REPEATED}"
    legend = (joined(_results([look]), f" {look.split()[-1]} ") for look in looks)
    yield tag("p", tag("small", "Results, in order: ", *legend))
    if len(group := cohort(subjects)) > 1:
        games = [game for session in group for game in session]
        yield tag("h3", "Did they improve as a group?")
        length = counted(len(group[0]), "game")
        yield tag(
            "p",
            f"These are the first {length} of the {len(group)} subjects who finished so many. If "
            "they rose at different games, the group's step lies somewhere between.",
        )
        yield from _findings(games, rises_in(games))
    progress = ask(db, "progress")
    if means := [game for game in progress.records() if not game["repeats"]]:
        rises = {subject.label: subject.rose_at for subject in subjects}
        yield tag("h3", progress.question)
        yield tag("p", "A cell is the mean of one game. A red bar marks the clearest rise.")
        yield picture(plots.progress(means, rises), progress.question)


def sections(subjects: Sequence[Subject]) -> Iterator[Html]:
    for place, subject in enumerate(subjects, 1):
        heading = tag("h3", subject.label, tag("a", "All subjects", href="#subjects"))
        yield tag("article", heading, *_section(subject), id=f"subject-{place}")


def _summary(subject: Subject, place: int) -> list[object]:
    remark = tag("small", f"{subject.repeated} {REPEATED}", class_="below")
    return [
        tag("a", subject.label, href=f"#subject-{place}"),
        tag("strong", subject.rose_at) if subject.rose_at else tag("small", "no rise"),
        _results(map(_look, subject.games)),
        joined(
            f"{subject.count('won')} of {len(subject.finished)}", remark if subject.repeated else ""
        ),
        subject.count(None),
        subject.games[-1].level,
        *(_overall(subject, skill) for skill in MOVE_SKILLS),
        len(subject.borrowings),
        _mean_seconds(subject.latencies),
    ]


def _overall(subject: Subject, skill: Skill) -> Html:
    if not (rate := subject.rate(skill)).chances:
        return rate_cell(rate)
    name = "mark" if skill in subject.rises else "span"
    return tag(name, f"{rate.share:.0%}", title=rate_text(rate))


def _look(game: SubjectGame) -> str:
    return (game.result or UNFINISHED) + f" {REPEATED}" * bool(game.repeats)


def _results(looks: Iterable[str]) -> Html:
    return tag("span", *(tag("span", class_=look, title=look) for look in looks), class_="results")


def _repeats(count: int) -> str:
    return f" Rates and means leave out {counted(count, 'repeated game')}." * bool(count)


def _findings(games: Sequence[SubjectGame], rises: dict[Skill, Rise]) -> Iterator[Html]:
    lines = [tag("li", f"{_title(s)} ", rise_text(rise, "game"), ".") for s, rise in rises.items()]
    yield tag("ul", *lines) if lines else tag("p", "No rate rose by more than luck could explain.")
    rates = {skill: by_time((game.number, game.rate(skill)) for game in games) for skill in Skill}
    yield gallery(tag("figure", rate_chart(_title(s), rates[s], rises.get(s))) for s in Skill)


def _section(subject: Subject) -> Iterator[Html]:
    results = ", ".join(f"{subject.count(each)} {each}" for each in ("won", "drawn", "lost"))
    unfinished = f", and {subject.count(None)} unfinished" * bool(subject.count(None))
    played = f"{counted(len(subject.finished), 'finished game')} ({results}){unfinished}. "
    yield tag("p", played, _pace(subject), _repeats(subject.repeated))
    yield from _findings(subject.games, subject.rises)
    yield table(
        (
            *("game", "colour", "level", "result", "moves", *MOVE_SKILLS),
            *("latency, s", "interrupted", "marks"),
        ),
        [_game_row(game, game.number == subject.rose_at) for game in subject.games],
        text=("colour", "result"),
    )
    yield tag("h4", "Keys")
    yield table(
        (
            *("key", "used", "missed", "first used", "last missed"),
            *("blocked", "let through", "first blocked", "last let through"),
        ),
        [row for kind in KINDS if (row := _key_row(subject, kind))],
    )
    yield from _borrowed(subject)
    yield from _marks(subject)


def _pace(subject: Subject) -> str:
    interrupted = sum(game.interrupted for game in subject.games)
    left_out = f" That leaves out {counted(interrupted, 'interrupted move')}." * bool(interrupted)
    if not (latencies := subject.latencies):
        return f"No move was timed.{left_out}"
    mean, middle = _mean_seconds(latencies), median(latencies) / 1000
    return f"A move took {mean} s on average, and {middle:.1f} s at the median.{left_out}"


def _game_row(game: SubjectGame, is_rise: bool) -> list[object]:
    remark = f", repeats game {game.repeats}" if game.repeats else ""
    return [
        tag("mark", game.number, title="The clearest rise", class_="step")
        if is_rise
        else game.number,
        game.colour,
        game.level,
        joined(_results([_look(game)]), " ", game.result or UNFINISHED, remark),
        len(game.moves),
        *(None if game.repeats else rate_cell(game.rate(skill)) for skill in MOVE_SKILLS),
        _mean_seconds(game.latencies),
        game.interrupted or "",
        len(game.marks) or "",
    ]


def _key_row(subject: Subject, kind: str) -> list[object]:
    """Empty if no key of this kind arose."""
    cells: list[object] = [words(kind)]
    chances = 0
    for deed in Deed:
        games = subject.key_samples(kind, deed)
        total = pooled(rate for _, rate in games)
        lapse = max((number for number, rate in games if rate.passed), default=None)
        first = first_cell(first_taken(games), total, "game")
        cells += [total.taken, total.passed, first, lapse and f"game {lapse}"]
        chances += total.chances
    return cells if chances else []


def _borrowed(subject: Subject) -> Iterator[Html]:
    yield tag("h4", "Borrowed from the bot")
    figures = [
        figure_of(
            key_form(key.form),
            f"{words(key.kind).capitalize()}. Shown in game {key.shown_in}, and used from game "
            f"{key.used_in[0]}: {counted(len(key.used_in), 'time')}, {key.turned} turned.",
        )
        for key in subject.borrowings
    ]
    if figures:
        yield gallery(figures)
    elif subject.rate(Skill.KEYS_USED).taken:
        yield tag("p", "None: the subject was the first to use each form of key that it used.")
    else:
        yield tag("p", "None: the subject used no key.")


def _marks(subject: Subject) -> Iterator[Html]:
    yield tag("h4", "Marks")
    figures = [
        figure_of(
            small_board([move["point"] for move in game.moves[:stones]], SIZE),
            tag("strong", kind.capitalize()),
            f" in game {game.number}, ",
            f"after move {stones} of {len(game.moves)}" if stones else "before the first move",
            f". Played {game.colour}; {game.result or UNFINISHED}.",
        )
        for game in subject.games
        for stones, kind in game.marks
    ]
    yield gallery(figures) if figures else tag("p", "Neither button was pressed.")


def _title(skill: Skill) -> str:
    return words(skill).capitalize()


def _mean_seconds(latencies: Sequence[int]) -> str | None:
    return f"{fmean(latencies) / 1000:.1f}" if latencies else None
