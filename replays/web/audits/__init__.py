"""The pages of audits and what-ifs."""
