"""What each subject did in each game, and from which game it did better."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from statistics import fmean, median_low
from typing import NamedTuple

from evo.testbed.chances import Deed, KeyRates, key_chances
from evo.testbed.rates import Rate, Rise, Sample, find_rise, first_taken, pooled
from evo.testbed.sessions import MAX_LABEL, Mark, MarkKind

STRONG = 0.9  # the least MAXLVLACH of a strong move

GAMES = """
SELECT id, player, number, colour, level, result, games.repeats
FROM sides JOIN games ON id = game WHERE role = 'subject' ORDER BY number, id
"""
MOVES = """
SELECT moves.* FROM moves JOIN games ON id = game WHERE origin = 'session'
ORDER BY game, moves.number
"""
USES = """
SELECT game, kind, form, free_form, keys.colour = sides.colour AS is_own
FROM keys JOIN sides USING (game)
WHERE role = 'subject' AND fate = 'used' AND kind != 'open_four' AND repeats IS NULL
ORDER BY game, move
"""


class Skill(StrEnum):
    STRONG_MOVES = "strong_moves"  # of all moves
    THREATS_SEEN = "threats_seen"  # forcing or preventing moves, of the turns that offered one
    KEYS_USED = "keys_used"
    KEYS_BLOCKED = "keys_blocked"
    GAMES_WON = "games_won"


@dataclass
class SubjectGame:
    number: int
    colour: str
    level: int
    result: str | None  # None while it is unfinished
    keys: KeyRates
    repeats: int | None = None  # the number of an earlier game; then this one is no evidence
    moves: list[sqlite3.Row] = field(default_factory=list)  # both sides'
    uses: list[sqlite3.Row] = field(default_factory=list)  # of keys, by both sides
    marks: list[Mark] = field(default_factory=list)

    @cached_property
    def own_moves(self) -> list[sqlite3.Row]:
        return [move for move in self.moves if move["colour"] == self.colour]

    @property
    def latencies(self) -> list[int]:
        timed = (move["latency_ms"] for move in self.own_moves if not move["interrupted"])
        return [latency for latency in timed if latency is not None]

    @property
    def interrupted(self) -> int:
        return sum(move["interrupted"] for move in self.own_moves)

    def rate(self, skill: Skill) -> Rate:
        if self.repeats:
            return Rate()
        match skill:
            case Skill.STRONG_MOVES:
                taken = [move["maxlvlach"] >= STRONG for move in self.own_moves]
            case Skill.THREATS_SEEN:
                taken = [move["nfpmach"] > 0 for move in self.own_moves if move["nfpl"]]
            case Skill.GAMES_WON:
                taken = [self.result == "won"] if self.result else []
            case Skill.KEYS_USED | Skill.KEYS_BLOCKED:
                wanted = Deed.USE if skill is Skill.KEYS_USED else Deed.BLOCK
                return pooled(rate for (_, deed), rate in self.keys.items() if deed is wanted)
        return Rate(sum(taken), len(taken))


@dataclass
class Borrowing:
    """A key that the bot used first."""

    kind: str
    form: str  # as the bot first used it
    shown_in: int  # a game's number
    used_in: list[int] = field(default_factory=list)  # one for each of the subject's uses
    turned: int = 0  # those in an orientation that the bot had not shown


@dataclass
class Subject:
    label: str
    games: list[SubjectGame] = field(default_factory=list)

    def samples(self, skill: Skill) -> list[Sample]:
        return [(game.number, game.rate(skill)) for game in self.games]

    def key_samples(self, kind: str, deed: Deed) -> list[Sample]:
        return [(game.number, game.keys.get((kind, deed), Rate())) for game in self.games]

    def rate(self, skill: Skill) -> Rate:
        return pooled(game.rate(skill) for game in self.games)

    def count(self, result: str | None) -> int:
        return sum(game.result == result for game in self.games)

    @property
    def finished(self) -> list[SubjectGame]:
        return [game for game in self.games if game.result]

    @property
    def repeated(self) -> int:
        return sum(game.repeats is not None for game in self.games)

    @property
    def latencies(self) -> list[int]:
        return [latency for game in self.games if not game.repeats for latency in game.latencies]

    @cached_property
    def rises(self) -> dict[Skill, Rise]:
        return rises_in(self.games)

    @property
    def rose_at(self) -> int | None:
        """The game of the clearest rise."""
        return next((rise.at for rise in self.rises.values()), None)

    @cached_property
    def borrowings(self) -> list[Borrowing]:
        firsts: dict[str, Borrowing | None] = {}  # None for a key that the subject found alone
        shown = set()
        for game in self.games:
            for kind, form, free_form, is_own in (use[1:] for use in game.uses):
                first = None if is_own else Borrowing(kind, form, game.number)
                borrowing = firsts.setdefault(free_form, first)
                if not is_own:
                    shown.add(form)
                elif borrowing:
                    borrowing.used_in.append(game.number)
                    borrowing.turned += form not in shown
        return [each for each in firsts.values() if each and each.used_in]


class SubjectRow(NamedTuple):
    player: str
    games: int  # finished ones
    won: int
    drawn: int
    lost: int
    unfinished: int
    level: int
    rose_at: int | None
    rose_in: str | None
    used: int
    missed: int
    first_used: int | None
    blocked: int
    let_through: int
    first_blocked: int | None
    borrowed: int
    latency_ms: int | None
    interrupted: int
    marks: int
    repeated: int


def read_subjects(db: sqlite3.Connection) -> list[Subject]:
    """In the order of their labels."""
    chances = key_chances(db, "subject")
    games, played = {}, defaultdict(list)
    for game, label, number, colour, level, result, repeats in db.execute(GAMES):
        games[game] = SubjectGame(number, colour, level, result, chances[game], repeats)
        played[label].append(games[game])
    for move in db.execute(MOVES):
        games[move["game"]].moves.append(move)
    for use in db.execute(USES):
        games[use["game"]].uses.append(use)
    for game, move, kind in db.execute("SELECT game, move, kind FROM marks ORDER BY game, move"):
        if game in games:
            games[game].marks.append(Mark(move, MarkKind(kind)))
    return [Subject(label, played[label]) for label in sorted(played, key=label_order)]


def label_order(label: str) -> tuple[str, str]:
    """S2 comes before S10, and s01 beside S01."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(MAX_LABEL), label.casefold()), label


def rises_in(games: Sequence[SubjectGame]) -> dict[Skill, Rise]:
    """The clearest first."""
    found = {skill: find_rise((game.number, game.rate(skill)) for game in games) for skill in Skill}
    rises = [(skill, rise) for skill, rise in found.items() if rise]
    return dict(sorted(rises, key=lambda item: item[1].p))


def cohort(subjects: Sequence[Subject]) -> list[list[SubjectGame]]:
    """Equally many first games of each subject who played as long as the median one.

    Otherwise a rate would seem to rise just because the weak gave up early.
    """
    length = median_low([len(subject.finished) for subject in subjects if subject.finished] or [1])
    return [subject.finished[:length] for subject in subjects if len(subject.finished) >= length]


def subject_row(subject: Subject) -> SubjectRow:
    used, blocked = subject.rate(Skill.KEYS_USED), subject.rate(Skill.KEYS_BLOCKED)
    return SubjectRow(
        player=subject.label,
        games=len(subject.finished),
        won=subject.count("won"),
        drawn=subject.count("drawn"),
        lost=subject.count("lost"),
        unfinished=subject.count(None),
        level=subject.games[-1].level,
        rose_at=subject.rose_at,
        rose_in=" ".join(subject.rises) or None,
        used=used.taken,
        missed=used.passed,
        first_used=first_taken(subject.samples(Skill.KEYS_USED)),
        blocked=blocked.taken,
        let_through=blocked.passed,
        first_blocked=first_taken(subject.samples(Skill.KEYS_BLOCKED)),
        borrowed=len(subject.borrowings),
        latency_ms=round(fmean(subject.latencies)) if subject.latencies else None,
        interrupted=sum(game.interrupted for game in subject.games),
        marks=sum(len(game.marks) for game in subject.games),
        repeated=subject.repeated,
    )


def subject_rows(db: sqlite3.Connection) -> list[SubjectRow]:
    return list(map(subject_row, read_subjects(db)))
