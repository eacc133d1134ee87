"""The Cognitive Test-Bed: recorded sessions, and the analysis of what players know."""
