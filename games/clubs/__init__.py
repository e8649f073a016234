"""Who may act in a club: accounts, members, invitations, tokens and rate limits. Also its change log."""
