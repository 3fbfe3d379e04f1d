name: q2
rules:
  - sms_signoff
  - sms_greeting
  - sms_terse
  - payment_has_note
  - payment_note_lowercase
  - payment_note_single_word
  - venmo_private
  - playlist_over_like
