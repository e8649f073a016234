"""The service with two more endpoints, for the POST of a game to be compared with."""
