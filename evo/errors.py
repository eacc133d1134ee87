"""The errors that a user can cause and mend. Each message is one line that names the cause."""

import operator
import re
from typing import Any


class EvoError(Exception):
    """A mistake in what was asked for, as opposed to a fault in the program."""

    def __init__(self, message: object) -> None:
        super().__init__(without_password(str(message)))


class NotationError(EvoError, ValueError):
    """Text that does not spell a point, an opening, a record or a genome."""


class IllegalMoveError(EvoError, ValueError):
    """A readable move that the position does not allow."""


class SettingError(EvoError, ValueError):
    """A setting, budget or player name that cannot be used."""


class RunError(EvoError):
    """A run folder that is missing, busy, damaged or something else altogether."""


def without_password(text: str) -> str:
    """Text that may hold a URL, as it can be shown or stored. `Path` may have taken a slash."""
    return re.sub(r"(?<=:/)(/?[^/:@]*):[^/]*@", r"\1@", text)


def whole_number(name: str, amount: Any) -> int:
    """A count from a Python caller, which is as often NumPy's integer as Python's own."""
    try:
        return operator.index(amount)
    except TypeError:
        raise SettingError(f"{name} must be a whole number, not {amount!r:.40}") from None
