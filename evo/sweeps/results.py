"""The rows of a sweep's tables."""

from dataclasses import dataclass, field
from pathlib import Path

from evo.errors import SettingError


@dataclass(frozen=True)
class Result:
    """One run against one opponent, at the end of one stage."""

    cell: str
    seed: int
    stage: int
    games: int  # the training games behind it: the stage's allowance, in whole generations
    generation: int
    score: float
    low: float
    high: float
    forfeits: int
    run: str  # its folder, within the sweep's
    opponent: str


@dataclass(frozen=True)
class Summary:
    """One cell against one opponent at the end of one stage, over the seeds."""

    cell: str
    stage: int
    games: int  # the allowance, which is the same for every cell
    score: float
    low: float
    high: float
    opponent: str
    seeds: int  # fewer than the file's, if the sweep was interrupted


@dataclass(frozen=True)
class Difference:
    """Two cells against one opponent, at the end of one stage."""

    stage: int
    games: int
    opponent: str
    higher: str
    lower: str
    lead: float  # in mean score
    p: float  # corrected for all the sweep's comparisons
    differs: bool


@dataclass(frozen=True)
class Sweep:
    """What a sweep has measured.

    Attributes:
        folder: Where its runs, tables and plots are.
        summary: The rows of `summary.csv`.
        results: The rows of `results.csv`.
        differences: The rows of `differences.csv`.
    """

    folder: Path
    summary: list[Summary] = field(repr=False)
    results: list[Result] = field(repr=False)
    differences: list[Difference] = field(default_factory=list, repr=False)
    player: str = "champion"

    @property
    def opponents(self) -> list[str]:
        """The names of those that the runs were measured against."""
        return list(dict.fromkeys(row.opponent for row in self.summary))

    @property
    def curves(self) -> dict[str, list[Summary]]:
        """`curves_against` the first opponent."""
        return self.curves_against(self.opponents[0]) if self.summary else {}

    def curves_against(self, opponent: str) -> dict[str, list[Summary]]:
        """Each cell's summary, stage by stage."""
        if opponent not in self.opponents:
            raise SettingError(f"no opponent {opponent!r}; choose from {', '.join(self.opponents)}")
        curves: dict[str, list[Summary]] = {}
        for row in self.summary:
            if row.opponent == opponent:
                curves.setdefault(row.cell, []).append(row)
        return curves
