"""The recorder: entering a move log by tapping or typing."""
