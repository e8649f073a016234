"""The service with one more endpoint: a trivial POST for a game's to be compared with."""
