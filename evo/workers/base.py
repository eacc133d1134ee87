"""What all kinds of workers offer."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from typing import Self, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


class OutOfTimeError(Exception):
    """The workers' deadline came before the last result. They can be given other tasks."""


class Workers(ABC):
    smallest_batch = 4  # cheap training games that are worth the cost of sending a task
    deadline = math.inf  # by `time.monotonic`; past it, `map` drops its tasks and raises

    @property
    @abstractmethod
    def count(self) -> int:
        """How many tasks can run at once just now."""

    @abstractmethod
    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Generator[Result, None, None]:
        """Yield results in the tasks' order. A lost task runs again; closing drops the rest."""

    def prepare(self, warm_up: Callable[[], object]) -> None:
        """Get ready for tasks whose kernels `warm_up` compiles."""
        warm_up()

    def close(self) -> None:  # noqa: B027
        pass

    def _check_time(self) -> None:
        if time.monotonic() >= self.deadline:
            raise OutOfTimeError

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class InProcess(Workers):
    @property
    def count(self) -> int:
        return 1

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Generator[Result, None, None]:
        for task in tasks:
            self._check_time()
            yield function(task)
