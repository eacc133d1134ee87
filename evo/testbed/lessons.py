"""What each run learnt about each kind of key, and by which generation."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from itertools import product
from typing import NamedTuple

from evo.testbed.chances import KINDS, Deed, key_chances
from evo.testbed.rates import Rate, Rise, Sample, by_time, find_rise, pooled

CHAMPIONS = "SELECT player, generation, game FROM sides WHERE role = 'champion' ORDER BY player"


class Verdict(StrEnum):
    ROSE = "rose"
    KNOWN = "known"  # mostly done, from the first champion that had a chance
    NOT_LEARNT = "not_learnt"
    UNCLEAR = "unclear"
    NO_CHANCE = "no_chance"


@dataclass(frozen=True)
class Lesson:
    run: str
    kind: str
    deed: Deed
    rates: dict[int, Rate]  # of every champion tested, by its generation
    rise: Rise | None

    @classmethod
    def of(cls, run: str, kind: str, deed: Deed, games: list[Sample]) -> "Lesson":
        return cls(run, kind, deed, by_time(games), find_rise(games))

    @property
    def total(self) -> Rate:
        return pooled(self.rates.values())

    @property
    def first_chance(self) -> int | None:
        return min((at for at, rate in self.rates.items() if rate.chances), default=None)

    @property
    def verdict(self) -> Verdict:
        if self.first_chance is None:
            return Verdict.NO_CHANCE
        if self.rise:
            return Verdict.ROSE
        low, high = self.total.interval
        if low > 0.5 and self.rates[self.first_chance].share > 0.5:
            return Verdict.KNOWN
        return Verdict.NOT_LEARNT if high < 0.5 else Verdict.UNCLEAR


class LessonRow(NamedTuple):
    run: str
    kind: str
    deed: str
    verdict: str
    taken: int
    chances: int
    rose_at: int | None
    taken_before: int | None
    chances_before: int | None


def read_lessons(db: sqlite3.Connection) -> dict[str, list[Lesson]]:
    """By the run's name."""
    chances = key_chances(db, "champion")
    runs = defaultdict(list)
    for run, generation, game in db.execute(CHAMPIONS):
        runs[run].append((generation, chances[game]))
    return {
        run: [
            Lesson.of(run, *topic, [(at, rates.get(topic, Rate())) for at, rates in games])
            for topic in product(KINDS, Deed)
        ]
        for run, games in runs.items()
    }


def lesson_rows(db: sqlite3.Connection) -> list[LessonRow]:
    return [_row(lesson) for lessons in read_lessons(db).values() for lesson in lessons]


def _row(lesson: Lesson) -> LessonRow:
    topic = lesson.run, lesson.kind, str(lesson.deed)
    step = (lesson.rise.at, *lesson.rise.before) if lesson.rise else (None, None, None)
    return LessonRow(*topic, str(lesson.verdict), *lesson.total, *step)
