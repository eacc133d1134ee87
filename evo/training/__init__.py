"""Settings, strategies, the generation loop and the run folder."""
