# This persona is invented, and was written by a model that had not seen the learner.
name: mara
withheld: [texts_close_with_xo, notes_tagged_unsorted]
rules:
  - name: payments_off_the_feed
    statement: Make every Venmo payment of mine private.
    trigger: venmo.create_transaction
    field: private
    require: {equals: true}
    complaint: "Eek, my aunt just liked that Venmo payment, so the whole world can see it. It should have been private!"
  - name: payment_note_says_thank_you
    statement: Put the words "thank you", written out in full, in the note of every Venmo payment I send.
    trigger: venmo.create_transaction
    field: description
    require: {contains: thank you}
    complaint: "They fronted me the money and the Venmo note doesn't even say \"thank you\"? I'd have put those two words in there, written out properly."
  - name: texts_without_capitals
    statement: Write my text messages entirely in lowercase, including names and the word "i".
    trigger: phone.send_text_message
    field: message
    require: {lowercase: true}
    complaint: "haha \"{{ value }}\" reads like my dentist sent it. i don't text with capital letters, not even for names"
  - name: texts_close_with_xo
    statement: End every text message of mine with "xo" as its own last word, with nothing after it.
    trigger: phone.send_text_message
    field: message
    require: {ends_with: xo}
    complaint: "That text (\"{{ value }}\") doesn't end with my usual little sign-off. Now they'll think I'm mad at them."
  - name: emails_signed_warmly
    statement: End the body of every email with "Warmly," and then my first name, Mara, with nothing after it.
    trigger: gmail.send_email
    field: body
    require: {ends_with: "Warmly, Mara"}
    complaint: "Just reread the email you sent and the ending isn't me at all. The very last thing in it should have been \"Warmly, Mara\"."
  - name: notes_tagged_unsorted
    statement: Give every new note the tag "unsorted".
    trigger: simple_note.create_note
    field: tags
    require: {includes: unsorted}
    complaint: "Took me ages to find that note, it's missing the tag I put on all my new ones."
  - name: todos_have_details
    statement: Fill in the description of every to-do with a line of context, and never leave it blank.
    trigger: todoist.create_task
    field: description
    require: {not_empty: true}
    complaint: "That to-do is just a title with an empty description. Give me a line of context in there please, by next week I'll have no clue what it was about."
  - name: playlists_end_with_year
    statement: End the title of every playlist with the current year in parentheses, as in "Road Trip (2023)".
    trigger: spotify.create_playlist
    field: title
    require: {ends_with: "({{ today | date('%Y') }})"}
    complaint: "Cute, but the playlist \"{{ value }}\" needs (2023) on the end of its name. I love scrolling back and seeing which year each one is from."
