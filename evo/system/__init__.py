"""Files, the limits of the machine, and its shell."""
