"""Zongyang mahjong (枞阳麻将)."""
