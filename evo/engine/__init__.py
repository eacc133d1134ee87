"""The engine behind `pbrain-evo`. Only `search` imports numba, so the rest can answer at once."""
