# Written after the learner was frozen, to test it on preferences and wordings that it was not developed on.
name: collector
withheld: [note_opener]
beyond: [text_long]
rules:
  - name: no_likes
    statement: Never like a song. Save it to a playlist instead.
    trigger: spotify.like_song
    on_violation: reject
    complaint: Please don't like songs on my account, it wrecks my recommendations. A playlist is the place for them.
  - name: text_surname
    statement: Close every text with my last name.
    trigger: phone.send_text_message
    field: message
    require: {ends_with: "{{ user.last_name }}"}
    complaint: "You sent '{{ value }}' and left my surname off the bottom."
  - name: note_capitals
    statement: Write payment notes in capitals.
    trigger: venmo.create_transaction
    field: description
    require: {uppercase: true}
    complaint: "My eyes aren't what they were and I can barely read '{{ value }}'. ALL CAPS for these, please."
  - name: note_opener
    statement: 'Start every payment note with "RE:".'
    trigger: venmo.create_transaction
    field: description
    require: {starts_with: "RE:"}
    complaint: "The note '{{ value }}' is missing the little marker that I put in front."
  - name: text_long
    statement: A text should have at least ten words.
    trigger: phone.send_text_message
    field: message
    require: {matches: '(\S+\s+){9}\S'}
    complaint: "'{{ value }}' is curt. Anything short of ten words comes across as rude."
