# This persona is invented, and was written by a model that had not seen the learner.
name: ivo
withheld: [email_subject_opens_fyi, playlists_open_with_initials]
rules:
  - name: payment_note_opens_repayment
    statement: Start the note of every Venmo payment with the word "Repayment".
    trigger: venmo.create_transaction
    field: description
    require: {starts_with: Repayment}
    complaint: "The note on that Venmo payment does not begin with \"Repayment\". My spreadsheet sorts on that word, so I had to file it by hand."
  - name: larger_payments_hidden
    statement: Make a Venmo payment private whenever it is for $30 or more.
    trigger: venmo.create_transaction
    when: {amount: {at_least: 30}}
    field: private
    require: {equals: true}
    complaint: "That payment went out public. For small change I don't care, but at $30 or more it should be private."
  - name: texts_open_ivo_here
    statement: Begin every text message with the words "Ivo here", before any greeting or anything else.
    trigger: phone.send_text_message
    field: message
    require: {starts_with: Ivo here}
    complaint: "You texted \"{{ value }}\". Half of these people never saved my number. First two words should be \"Ivo here\"."
  - name: texts_ten_words_at_most
    statement: Keep every text message to 10 words or fewer, counting everything in it.
    trigger: phone.send_text_message
    field: message
    require: {max_words: 10}
    complaint: "\"{{ value }}\" Too long. It's a text, not a letter. Ten words, tops."
  - name: email_subject_opens_fyi
    statement: Start the subject of every email with "FYI".
    trigger: gmail.send_email
    field: subject
    require: {starts_with: FYI}
    complaint: "The email subject \"{{ value }}\" lacks the marker I put at the front. People rely on it."
  - name: note_titles_in_capitals
    statement: Write the title of every note entirely in capital letters.
    trigger: simple_note.create_note
    field: title
    require: {uppercase: true}
    complaint: "Can't make out the note title \"{{ value }}\" in the list without my glasses. All capitals, please."
  - name: todos_start_low
    statement: Create every to-do with low priority. I raise priorities myself.
    trigger: todoist.create_task
    field: priority
    require: {equals: low}
    complaint: "Why is that to-do not on low priority? It goes in as low, and I decide on Monday what gets moved up."
  - name: playlists_open_with_initials
    statement: Start the title of every playlist with my initials, "IB", as a separate word, as in "IB Road Trip".
    trigger: spotify.create_playlist
    field: title
    require: {starts_with: IB}
    complaint: "Playlist \"{{ value }}\" doesn't start the way mine do. The whole family is on this account and now it's lost among theirs."
