"""Text notation (C1 to C8): records that a person can type, in Chinese or English.

Reading goes from `lines` through `statements` to `drafts`, which `reading` turns into the JSON form and hands to the
JSON reader. Both forms therefore have the same checks and limits.
"""
