"""Analysing sessions, record files and runs in the Cognitive Test-Bed."""

from evo.testbed.runner import analyze

__all__ = ["analyze"]
