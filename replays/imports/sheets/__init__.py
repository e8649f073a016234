"""Reading a club's spreadsheet, in three steps and with no database.

grid: the file becomes grids of text, as a person sees them (`workbook` opens workbooks).
suggest: the grids give a mapping. It finds the `tables`, lists each one's `layouts`, and takes the best of those
`candidates`. Then it marks the `lines` that are no games and the `extras` that would count twice. What a person chose
for an earlier file has `precedents`.
read: the grids and a mapping give games. Lines become `rows`, dated by their `chronology`; `joining` makes games of
them, `figures` gives gains and losses, and `totals` checks those. It asks where it would have to guess.

`cells`, `chats`, `dates` and `headings` say what the text of one cell means.
"""
