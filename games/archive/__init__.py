"""A club's games: submitting, playing, correcting and finding them, and its players, seasons and adjustments."""
