"""A club's data on its way out to a file, and back in from one."""
