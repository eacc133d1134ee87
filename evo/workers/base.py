"""What all kinds of workers offer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable
from typing import Self, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


class Workers(ABC):
    smallest_batch = 4  # cheap training games that are worth the cost of sending a task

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
        return (function(task) for task in tasks)
