"""Everything that can choose a move, behind one interface."""
