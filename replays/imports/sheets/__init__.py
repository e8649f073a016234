"""Reading a club's spreadsheet, in three steps and with no database.

grid: the file becomes grids of text, as a person sees them (workbook opens workbooks).
suggest: the grids give a mapping. It finds the `tables`, tries each one's `layouts`, and marks its `totals`.
read: the grids and a mapping give games, by way of `rows`, `dates` and `figures`. It asks where it would have to guess.
"""
