"""Game records and opening lists as files."""
