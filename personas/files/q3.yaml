name: q3
rules: [sms_greeting, sms_signoff, venmo_private, payment_note_category, payment_note_initials]
