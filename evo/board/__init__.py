"""Rules, line shapes and the incremental position."""
