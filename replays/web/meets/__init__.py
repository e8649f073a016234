"""Meets, and the games in them."""
