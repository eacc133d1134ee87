"""How a population of learners teaches its shared network from its own games."""
