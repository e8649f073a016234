"""The kinds of mahjong. Each has a package with its house rules, scoring and texts, and an entry in `registry`."""
