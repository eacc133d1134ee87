"""Text from a user's file, on its way to a terminal or a picture."""


def one_line(text: str, limit: int = 40) -> str:
    """A file's text made fit to show: one short line, with no codes that a terminal would obey."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return line if len(line) <= limit else f"{line[: limit - 1]}…"
