name: reversal_after
rules:
  - name: ending
    statement: End my texts with "Ciao".
    trigger: phone.send_text_message
    field: message
    require: {ends_with: Ciao, excludes: Cheers}
    complaint: "I've moved on: the text '{{ value }}' should have ended with Ciao."
  - name: privacy
    statement: Make my payments public.
    trigger: venmo.create_transaction
    field: private
    require: {equals: false}
    complaint: That payment was private. I want mine public from now on.
  - sms_greeting  # it does not flip
