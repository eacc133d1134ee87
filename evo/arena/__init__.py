"""Openings, games, matches, tournaments, ratings and the workers that play them."""
