"""Whether tiles win, in which reading, and for how much."""
