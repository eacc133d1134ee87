"""The run folder: settings, checkpoints, history, champions and its lock."""
