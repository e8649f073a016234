"""Disputes about a hand, from opening to ruling. Only a club's members may know of them."""
