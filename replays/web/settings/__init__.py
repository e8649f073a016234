"""The pages on which an owner runs the club."""
