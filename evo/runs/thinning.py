"""Which of a long run's populations and centres are worth keeping."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from evo.genome.layout import Kind
from evo.runs.layout import CHECKPOINTS, generations_in, path_of
from evo.runs.ratings import RatingDate
from evo.runs.settings import Settings

# The newest populations, which `milestones` keeps too. A learner's is 300 times as large.
RECENT, RECENT_LEARNERS = 10, 3
FEW_CENTRES = 16  # up to so many are all landmarks


def is_milestone(generation: int) -> bool:
    """0 to 9, 10, 20, ... 90, 100, 200, ...: nine more for each tenfold of the run's length."""
    return len(str(generation).rstrip("0")) <= 1


def thin_populations(folder: Path, settings: Settings, newest: int) -> None:
    """Delete those that the setting `keep` does not ask for."""
    recent = RECENT_LEARNERS if settings.genome is Kind.LEARNER else RECENT
    for generation in generations_in(folder, CHECKPOINTS) if settings.keep != "all" else ():
        is_wanted = generation > newest - recent or is_milestone(generation)
        if generation < newest and (settings.keep == "last" or not is_wanted):
            with suppress(OSError):  # on Windows a reader holds it, and the next call gets it
                path_of(folder, CHECKPOINTS, generation).unlink()


def landmarks(dates: Sequence[RatingDate]) -> list[int]:
    """The rated centres that later ones may play: about 15 of a hundred, and 20 of a thousand.

    They lie closest at the start, where the curve is steepest, and at the end. One that has
    dropped out never returns, so a copy that holds only these goes on to the same curve.
    """
    centres = [date.centre for date in dates if isinstance(date.centre, int)]
    if len(centres) <= FEW_CENTRES:
        return centres
    last = len(centres) - 1
    # `place & -place` is the greatest power of two that divides `place`.
    return [
        centre
        for place, centre in enumerate(centres)
        if not place or 2 * (place & -place) > min(place, last - place)
    ]
