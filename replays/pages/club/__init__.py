"""A club's own pages: its games, standings, audits and settings."""
