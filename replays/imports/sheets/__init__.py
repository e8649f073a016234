"""Reading a club's spreadsheet into records, questions and row faults. Needs no database.

grids (bytes to cells) → tables (headers and columns) → layouts (what each column is) → rows → figures → games.
subtotals, sidelines and copies find what must not be counted as games.
`reader.read_spreadsheet` runs them in turn. docs/club/spreadsheets.md describes the result for users.
"""
