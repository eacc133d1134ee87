"""Alpha-beta search and the forced-win solver. They see weights, never genes."""
