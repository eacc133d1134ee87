"""Numbers from Python callers, which are as often NumPy's as Python's own."""

import operator
from typing import Any

from evo.errors import SettingError


def whole_number(name: str, amount: Any) -> int:
    try:
        return operator.index(amount)
    except TypeError:
        raise SettingError(f"{name} must be a whole number, not {amount!r:.40}") from None
