"""What the page says of its agent. Others will read it, so it holds no path."""

from pathlib import Path
from typing import Any

import numpy as np

from evo.board.board import Board
from evo.board.rules import Rule
from evo.genome.genome import Genome
from evo.genome.layout import Kind
from evo.report.panels import PANELS
from evo.report.strength import champion_of
from evo.roster import population_named
from evo.runs.run import Run

KINDS = {
    Kind.TABLE: "a table of evolved pattern weights",
    Kind.LAYERED: "an evolved neural network",
    Kind.LEARNER: "evolved genes and a neural network that learnt from its own games",
}
RULES = {
    Rule.FREESTYLE: "Five or more in a row win.",
    Rule.STANDARD: "Exactly five in a row win.",
    Rule.RENJU: "This is renju: five in a row win, but Black may not make six, two fours or two "
    "open threes.",
}
STYLES = ("teal", "amber", "blue")  # of runs.css


def story_of(player: str, genome: Genome, board: Board) -> dict[str, Any]:
    summary = f"{RULES[board.rule]} The agent judges the board by {KINDS[genome.layout.kind]}."
    run, generation, is_champion = population_named(player)
    if run is None:
        return {"name": Path(player).name, "summary": summary, "scores": [], "fitness": None}
    role = "was the champion of" if is_champion else "comes from"
    summary += f" It {role} the run {run.name}, in generation {generation:,}."
    # Scores are shown only if they are this player's own, in this game.
    is_measured = is_champion and (run.settings.size, run.settings.rule) == (board.size, board.rule)
    scores = champion_of(run, generation).scores if is_measured else []
    summary += " Its scores against three levels of the TG bot count a win as 1:" * bool(scores)
    return {
        "name": run.name,
        "summary": summary,
        "scores": list(map(str, scores)),
        "fitness": _fitness_chart(run),
    }


def _fitness_chart(run: Run) -> dict[str, Any] | None:
    """In the form that chart.js takes."""
    panel, curves = PANELS["fitness"], []
    for line, style in zip(panel.lines(run), STYLES, strict=False):
        if (known := np.isfinite(line.values)).any():
            x, y = line.generations[known].tolist(), line.values[known].round(4).tolist()
            curves.append({"name": line.label, "style": style, "x": x, "y": y})
    return (
        {"title": f"The run's fitness: {panel.unit_of(run)}", "curves": curves} if curves else None
    )
