"""Audits replay a club's stored games and report what is wrong. See docs/api/audits.md."""
