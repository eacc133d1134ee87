"""The commands. Each parses, calls and prints, and imports heavy modules only when it runs."""
