"""The pages of a club's games."""
