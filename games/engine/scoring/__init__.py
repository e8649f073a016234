"""Whether tiles win, in which reading, and for how much (sections 4 and 5)."""
