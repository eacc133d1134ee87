"""Analysing sessions, record files and runs in the Cognitive Test-Bed."""

from evo.testbed.runner import analyze
from evo.testbed.trials import Progress

__all__ = ["Progress", "analyze"]
