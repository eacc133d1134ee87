"""Gene layouts, their expression as integer weights, and mutation."""
