"""Evolve Gomoku agents, then play them against bots, engines and people."""
