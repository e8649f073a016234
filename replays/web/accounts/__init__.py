"""The pages outside any club: home, signing in, joining and founding."""
