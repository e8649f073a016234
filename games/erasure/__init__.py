"""Forgetting a person: the one operation that rewrites what is stored of a game."""
