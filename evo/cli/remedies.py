"""The command that gets past an error, composed from the facts that the error carries."""

from evo.errors import EvoError
from evo.system.shell import command


def with_advice(error: EvoError) -> str:
    """Its message, and after it a command to paste if there is one."""
    return f"{error}: {command(*words)}" if (words := _way_on(error)) else str(error)


def _way_on(error: EvoError) -> list[object]:
    if type(error).__module__ == EvoError.__module__:  # spare it the heavy imports
        return []
    from evo.genome.layout import Kind
    from evo.runs.remedy import StartAfreshError
    from evo.runs.writer import ReadOnlyRunError

    match error:
        case StartAfreshError():
            recipe = ["long"] if error.kind is Kind.LEARNER else []
            size = ["--size", error.size] if error.size else []
            out = f"{error.folder.resolve()}-2"
            return ["train", *recipe, "--start", error.start, "--out", out, *size]
        case ReadOnlyRunError():
            return ["train", "--fork", error.folder, "--out", f"{error.folder.resolve().name}-2"]
    return []
