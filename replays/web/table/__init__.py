"""The pages used at the table: calculator, score sheet, replay viewer and rules."""
