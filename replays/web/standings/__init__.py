"""The leaderboard, the players and their adjustments."""
