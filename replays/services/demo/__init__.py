"""A public club of simulated games, so that a new server has something to show on every page."""

from replays.services.demo.loading import load_demo, offer_demo, remove_demo

__all__ = ["load_demo", "offer_demo", "remove_demo"]
