"""What is asked about a hand or a game, beyond its verdict."""
