"""What the manager sets with INFO. It is not listening then, so a complaint has to wait."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from evo.board.rules import RULES_BY_CODE, Rule
from evo.engine import yixin
from evo.engine.limits import Limits
from evo.errors import NotationError, SettingError
from evo.players.engine_protocol import parse_number, split_command
from evo.system.files import MEGABYTE

LEAST_MEMORY = 256 * MEGABYTE  # nearly all of it for Python and numba, so it cannot shrink


class ManagerSettings:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self.limits = Limits()
        self.rule = Rule.FREESTYLE
        self.is_yixin = False
        self._warn = warn
        self._memory = 0
        self._bad_rule = ""  # no move is made while this complaint stands
        self._unreported = ""

    def set(self, text: str) -> None:
        key, value = split_command(text)
        key = key.lower()
        if key not in (*Limits.KEYS, "rule", "max_memory"):
            return
        try:
            number = parse_number(value, key)
        except NotationError as error:
            self._unreported = str(error)
            return
        if key == "rule":
            self._set_rule(number)
        elif key == "max_memory":
            self._set_memory(number)
        else:
            self.limits.set(key, self._in_gomocup_terms(key, number))

    def limits_after(self, text: str) -> Limits | None:
        """What they would be, if this INFO sets the time of a turn. It changes nothing."""
        key, value = split_command(text)
        with suppress(NotationError):
            if (key := key.lower()) == "timeout_turn":
                limits = replace(self.limits)
                limits.set(key, self._in_gomocup_terms(key, parse_number(value, key)))
                return limits
        return None

    def report(self) -> None:
        """Raise the latest complaint, once."""
        complaint, self._unreported = self._unreported, ""
        if complaint:
            raise SettingError(complaint)

    def check_playable(self) -> None:
        self.report()
        if self._bad_rule:
            raise SettingError(self._bad_rule)

    def _in_gomocup_terms(self, key: str, number: int) -> int:
        return yixin.limit(key, number) if self.is_yixin else number

    def _set_rule(self, code: int) -> None:
        rules = RULES_BY_CODE | yixin.RULES if self.is_yixin else RULES_BY_CODE
        if code in rules:
            if self._unreported == self._bad_rule:
                self._unreported = ""
            self.rule, self._bad_rule = rules[code], ""
        else:
            choices = ", ".join(f"{known} ({rule})" for known, rule in rules.items())
            self._unreported = self._bad_rule = f"rule {code} is not one of {choices}"

    def _set_memory(self, amount: int) -> None:
        if 0 < amount < LEAST_MEMORY and amount != self._memory:
            self._warn(
                f"max_memory is {amount // MEGABYTE} MB, "
                f"but this engine may take up to {LEAST_MEMORY // MEGABYTE} MB"
            )
        self._memory = amount
        self.limits.spare_memory = max(amount - LEAST_MEMORY, 0) if amount > 0 else None
