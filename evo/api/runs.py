"""A run as a program sees it."""

from typing import Any

from numpy.typing import NDArray

from evo.errors import RunError
from evo.runs.run import Run as StoredRun
from evo.training.learning.experience import as_arrays


class Run(StoredRun):
    """A run as it stood when it was first asked about. Make a new one to see later generations.

    Attributes:
        settings: Its current settings, each as an attribute.
        changes: The settings that were changed on resuming.
        hooks: The names of the Python code that it was last trained with.
    """

    def experience(self, generation: int | None = None) -> dict[str, NDArray[Any]]:
        """A learner's latest games, as arrays with a row for each position."""
        return experience_in(self, generation)


def experience_in(run: StoredRun, generation: int | None) -> dict[str, NDArray[Any]]:
    learner = (run.latest if generation is None else run.checkpoint(generation)).learner
    if learner is None:
        raise RunError(
            f"{run.folder} is a run of {run.settings.genome}s, which keep no experience; "
            "only learners do, as in the recipe long"
        )
    return as_arrays(learner.experience, run.settings.size, run.settings.td_lambda)
