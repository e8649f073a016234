"""A public club of simulated games, so that a new server has something to show on every page."""
