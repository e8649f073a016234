"""Putting a backup in place of the embedded database, without bringing back what was withdrawn since."""
