"""`ratings/*.json`: the games that rated the population's centre, one file for each date."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic.dataclasses import dataclass

from evo.arena.matches import Match
from evo.arena.ratings import Evidence
from evo.errors import EvoError, RunError
from evo.system.files import MEGABYTE, read_text, write_atomically

VERSION = 1
SIZE_LIMIT = MEGABYTE
ANCHOR = "unevolved"  # stands at 0 Elo
SOURCE = "source"  # the rated centre of the run that this one started from
CHAMPION = "champion"  # of the date that names it
# Of agents against the TG bot. At the smallest only the weights choose.
SMALLEST_DEPTH, FULL_DEPTH = 1, 4

Rated = int | str  # a centre by its generation, or a yardstick by its name

Positive = Annotated[int, Field(ge=1)]
Score = Annotated[float, Field(ge=0, le=1)]
_FINITE = ConfigDict(allow_inf_nan=False)

log = logging.getLogger(__name__)


# A long run holds hundreds of thousands of these, and slots take a tenth of a model's memory.
@dataclass(slots=True, config=_FINITE)
class Meeting:
    """A match, for its first player. `count`, `total` and `squares` are those of `Evidence`."""

    first: Rated
    second: Rated
    games: Positive
    count: Positive
    total: float
    squares: float

    @model_validator(mode="after")
    def _check_sums(self) -> Self:
        if not (0 <= self.squares <= self.total <= self.count and self.evidence.variance > 0):
            raise ValueError("no scores have these sums")
        return self

    @classmethod
    def of(cls, first: Rated, second: Rated, match: Match) -> Self:
        return cls(first=first, second=second, games=len(match.games), **vars(match.evidence))

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.count, self.total, self.squares)


@dataclass(slots=True, config=_FINITE)
class DeepMeeting:
    """The centre against the one of half its age, with a larger budget than the curve's."""

    nodes: Positive
    meeting: Meeting


@dataclass(slots=True, config=_FINITE)
class TgScore:
    """An agent's score against one level of the TG bot, with its 95% interval."""

    depth: int
    level: int
    games: Positive
    score: Score
    low: Score
    high: Score

    @classmethod
    def of(cls, depth: int, level: int, match: Match) -> Self:
        low, high = (round(limit, 4) for limit in match.score_interval)
        games, score = len(match.games), round(match.score, 4)
        return cls(depth=depth, level=level, games=games, score=score, low=low, high=high)


@dataclass(slots=True, config=_FINITE)
class Source:
    """What is known of the run that this one started from. An `error` of 0 means no rating."""

    games: int  # of its training
    elo: Annotated[float, Field(ge=-5000, le=5000)] = 0
    error: Annotated[float, Field(ge=0)] = 0


class _Stamp(BaseModel):
    format: Literal["evo-gomoku rating"] = "evo-gomoku rating"
    version: int = VERSION


class RatingDate(_Stamp):
    generation: int
    games: int  # training games since the run began
    seconds: float
    nodes: int  # the search budget of the matches
    centre: Rated  # the generation, unless the centre is the anchor itself
    meetings: list[Meeting]
    source: Source | None = None  # at a started run's first date

    # Older dates lack these.
    tg: list[TgScore] = []  # the centre's
    work: Positive | None = None  # as in the checkpoint
    deep: DeepMeeting | None = None
    champion: Meeting | None = None  # one that was crowned instead of the centre, against it

    @property
    def rating_games(self) -> int:
        return sum(meeting.games for meeting in self.meetings)

    @property
    def rating_work(self) -> int:
        """What its games cost, but for the match that carries a source's rating over."""
        meetings = filter(None, [*self.meetings, self.champion])
        work = self.nodes * sum(each.games for each in meetings if each.second != SOURCE)
        return work + (self.deep.nodes * self.deep.meeting.games if self.deep else 0)

    def write(self, path: Path) -> None:
        text = self.model_dump_json(indent=1, exclude_none=True)
        write_atomically(path, f"{text}\n".encode())


def read_dates(paths: Iterable[Path]) -> list[RatingDate]:
    """The curve can do without a damaged date, which is passed over with a warning."""
    dates = []
    for path in paths:
        try:
            text = read_text(path, SIZE_LIMIT)
            if (version := _Stamp.model_validate_json(text).version) <= VERSION:
                dates.append(RatingDate.model_validate_json(text))
        except (EvoError, ValidationError):
            log.warning("Warning: %s is damaged; the Elo curve does without it.", path)
            continue
        if version > VERSION:
            raise RunError(f"{path}: version {version} needs a newer evo-gomoku")
    return dates
