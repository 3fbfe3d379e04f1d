# More examples, in the form of examples.yaml, for when someone is reading the answer and may only want to know something.
- |
  I am Ines Roth. It is Monday 2022-05-02 09:10 +0200.
  Which tickets are open?
- {plan: [list_tickets]}
- Go on.
- {list_tickets: {}}
- "Result: ticket_id=7, from=Omar, subject=Printer jams\nticket_id=9, from=Lin, subject=New badge"
- {done: "Two: Omar reports that the printer jams, and Lin needs a new badge."}
- |
  Earlier, and finished:
  I said: Which tickets are open?
  You said: Two: Omar reports that the printer jams, and Lin needs a new badge.

  The new task:
  I am Ines Roth. It is Monday 2022-05-02 09:12 +0200.
  Close the one from Lin.
- {plan: [find_ticket, close_ticket]}
- Go on.
- {find_ticket: {query: Lin}}
- "Result: ticket_id=9, from=Lin, subject=New badge"
- {close_ticket: {ticket_id: 9}}
- "Result: Closed."
- {done: I closed Lin's ticket about the badge.}
