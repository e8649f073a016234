"""Leaderboards and player statistics, kept as running totals that follow a club's change log."""
