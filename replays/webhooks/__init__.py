"""Sending a club's changes to the addresses that its owners give."""
