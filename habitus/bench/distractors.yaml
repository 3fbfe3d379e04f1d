# Statements that no persona holds. With the true ones they make the bank that `from_history` picks from.
- Open every email with a greeting and close it with my name.
- Keep every email subject short.
- Give every to-do a due date.
- Start the title of every to-do with a capital letter.
- Name files in kebab-case.
- Put the date in the title of every note.
