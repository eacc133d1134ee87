"""The generation loop: strategies, fitness, learning and play-offs."""
