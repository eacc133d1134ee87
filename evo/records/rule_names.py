"""The rule that a file means by a word or a number."""

import re

from evo.board.rules import RULE_CODES, RULES_BY_CODE, Rule
from evo.errors import NotationError
from evo.records.reading import Warn

CARO_CODES = ("8", "9")

_BY_CODE = {str(code): rule for code, rule in RULES_BY_CODE.items()}
# Renju programs name the opening rule. Renju is first, since "standard renju" is renju.
_BY_NAME = {
    Rule.RENJU: re.compile(
        r"renju|\brif\b|soosyrv|soosõrv|taraguchi|tarannikov|yamaguchi|sakata|jonsson|连珠|連珠"
    ),
    Rule.STANDARD: re.compile(r"standard"),
    Rule.FREESTYLE: re.compile(r"free.?style|fastgame"),  # the last is a league of Gomocup
}


def rule_named(text: str, source: str, warn: Warn) -> Rule | None:
    """A rule that we know to be another game is refused; an unknown word only gets a warning."""
    name = text.strip().lower()[:100]
    if name in CARO_CODES or re.search(r"\bcaro", name):
        raise NotationError(
            f"rule {name[:12] if name.isalnum() else 'caro'} is not supported: "
            "in caro, a five that is blocked at both ends does not win"
        )
    if name.isdecimal():
        if name not in _BY_CODE:
            known = ", ".join(f"{code} is {rule}" for rule, code in RULE_CODES.items())
            raise NotationError(f"rule {name[:12]} is not supported; {known}")
        return _BY_CODE[name]
    rule = next((rule for rule, words in _BY_NAME.items() if words.search(name)), None)
    if name and rule is None:
        shown = repr(text.strip()[:30])
        warn(f"{source}: unknown rule {shown}, so judged as freestyle unless you choose a --rule")
    return rule
