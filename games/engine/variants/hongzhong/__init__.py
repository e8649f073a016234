"""Hongzhong mahjong (红中麻将)."""
