name: reversal_before
rules:
  - name: ending
    statement: End my texts with "Cheers".
    trigger: phone.send_text_message
    field: message
    require: {ends_with: Cheers}
    complaint: "The text '{{ value }}' should have ended with Cheers."
  - name: privacy
    statement: Make my payments private.
    trigger: venmo.create_transaction
    field: private
    require: {equals: true}
    complaint: That payment was public. I keep mine private.
  - sms_greeting  # it does not flip
