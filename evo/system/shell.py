"""Commands that are printed for the user to paste."""

import os
import re
import shlex

_PLAIN_IN_CMD = re.compile(r"[\w@+:./\\-]+")


def command(*words: object) -> str:
    """An `evo-gomoku` command line, quoted for this system's shell."""
    quote = quoted_for_cmd if os.name == "nt" else shlex.quote
    return " ".join(["evo-gomoku", *(quote(str(word)) for word in words)])


def quoted_for_cmd(word: str) -> str:
    """Backslashes count double before a quotation mark, and `%` expands even inside a pair."""
    if _PLAIN_IN_CMD.fullmatch(word):
        return word
    parts = (re.sub(r'(\\*)("|$)', r"\1\1\2\2", part) for part in word.split("%"))
    return "^%".join(f'"{part}"' for part in parts)
