"""Reviews of games: where each one turned, and what would have been better."""
