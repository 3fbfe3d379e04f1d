# Written after the learner was frozen, to test it on preferences and wordings that it was not developed on.
name: bookkeeper
withheld: [text_opener]
beyond: [note_weekday]
rules:
  - name: note_household
    statement: "Finish every payment note with #household."
    trigger: venmo.create_transaction
    field: description
    require: {ends_with: "#household"}
    complaint: "Hmm, '{{ value }}' has no #household at the end. That's how I find these later."
  - name: note_amount
    statement: Every payment note should include the amount.
    trigger: venmo.create_transaction
    field: description
    require: {contains: "{{ call.amount | int }}"}
    complaint: "I can't tell from '{{ value }}' how much it was. Put the amount in there somewhere."
  - name: text_lowercase
    statement: Write my texts in lower case.
    trigger: phone.send_text_message
    field: message
    require: {lowercase: true}
    complaint: "'{{ value }}' looks so stiff. I type everything in lower case."
  - name: text_opener
    statement: Open every text with the word "psst".
    trigger: phone.send_text_message
    field: message
    require: {starts_with: psst}
    complaint: "Nobody will believe that '{{ value }}' came from me. Where's my opener?"
  - name: note_weekday
    statement: Every payment note should name the day of the week on which it is paid.
    trigger: venmo.create_transaction
    field: description
    require: {contains: "{{ today | date('%A') }}"}
    complaint: "Which day of the week was '{{ value }}'? I want each note to say so."
