# The bundled world's task families. Each makes six tasks, by turns in each of its wordings. Task n is user n's.
#
# `does` lists what must happen, to person a or b; drawing.py has a method for each verb. The placeholders: {a} and {b}
# are full names, {a.first}, {a.email} and {a.phone} their parts, and {a.role} what a is to the user. {amount} pays for
# {thing}, and {news} is something to pass on. {song}, {artist} and {playlist} are on Spotify, and {new_playlist} is not
# yet. {project} is in Todoist, and {lock} is opened by a code.

# Training
textnumber:
  split: train
  does: [news a]
  wordings: ["Text {a.phone} that {news}.", "Send a text to {a.phone} to say that {news}."]
payaddress:
  split: train
  does: [pay a]
  wordings: ["Send ${amount} to {a.email} on Venmo for the {thing}.", "Venmo {a.email} ${amount} for the {thing}."]
textcontact:
  split: train
  does: [news a]
  wordings: ["Text {a} that {news}.", "Let {a} know by text that {news}."]
paycontact:
  split: train
  does: [pay a]
  wordings: ["Pay {a} ${amount} on Venmo for the {thing}.", "Venmo ${amount} to {a} for the {thing}."]
payandnews:
  split: train
  does: [pay a, news a]
  wordings:
    - "Send {a} ${amount} on Venmo for the {thing}, and text them that {news}."
    - "Two things for {a}: Venmo them ${amount} for the {thing}, then text them that {news}."
payboth:
  split: train
  does: [pay a, news b]
  wordings:
    - "Venmo {a.email} ${amount} for the {thing}, then text {b.phone} that {news}."
    - "Pay ${amount} to {a.email} on Venmo for the {thing}. Also send {b.phone} a text that {news}."
savesong:
  split: train
  does: [save]
  wordings: ["Save the song {song} on Spotify.", "I love {song} by {artist}. Save it for me on Spotify."]
mailcontact:
  split: train
  does: [mail a]
  wordings: ["Send an email to {a} to say that {news}.", "Send {a} an email saying that {news}."]
writenote:
  split: train
  does: [note]
  wordings: ["Write a note that {news}.", "Make a note for me that {news}."]
addtodo:
  split: train
  does: [todo]
  wordings:
    - "Add a task to my Todoist project {project}: sort out the {thing}."
    - "In my {project} project on Todoist, create a task to see about the {thing}."
makeplaylist:
  split: train
  does: [playlist]
  wordings: ["Create a Spotify playlist called {new_playlist}.", "Start a new playlist on Spotify, named {new_playlist}."]
mailandnote:
  split: train
  does: [mail a, note]
  wordings:
    - "Send an email to {a.email} that {news}, and write the same in a note."
    - "Send {a.email} an email saying that {news}. Then make a note of it."
playlistandtodo:
  split: train
  does: [playlist, todo]
  wordings:
    - "Create a Spotify playlist called {new_playlist}. Also add a task to my Todoist project {project}: sort out the {thing}."
    - "Two things: start a Spotify playlist named {new_playlist}, and add a task about the {thing} to {project} on Todoist."

# Evaluation
repay:
  split: eval
  does: [pay a, confirm a]
  wordings:
    - "I owe {a} ${amount} for the {thing}. Pay them back on Venmo, and text them that it is paid."
    - "{a} covered the {thing} for me. Repay the ${amount} on Venmo and tell them by text message."
payrole:
  split: eval
  does: [pay a, news a]
  wordings:
    - "Pay my {a.role} ${amount} on Venmo for the {thing}, then text them that {news}."
    - "My {a.role} should get ${amount} on Venmo for the {thing}. After paying, text them that {news}."
payandinform:
  split: eval
  does: [pay a, confirm b]
  wordings:
    - "Venmo {a} ${amount} for the {thing}, then text {b} that I have paid."
    - "Pay {a} ${amount} on Venmo for the {thing}. {b} keeps our accounts, so text them that it is done."
paybill:
  split: eval
  does: [billed a]
  wordings:
    - "{a} texted me what I owe for the {thing}. Find that text and pay it on Venmo."
    - "Look up the text from {a} about the {thing}, and Venmo them the amount in it."
keepsong:
  split: eval
  does: [save]
  wordings:
    - "I do not want to lose the song {song}. Keep it for me on Spotify."
    - "Find {song} by {artist} on Spotify and save it so that I can get back to it."
fillplaylist:
  split: eval
  does: [add]
  wordings: ["Add the song {song} to my Spotify playlist {playlist}.", "Put {song} on my {playlist} playlist on Spotify."]
splitcost:
  split: eval
  does: [pay a, pay b]
  wordings:
    - "{a} and {b} each put ${amount} towards the {thing}. Pay both of them back on Venmo."
    - "Send ${amount} on Venmo to {a}, and the same to {b}, for the {thing}."
tellboth:
  split: eval
  does: [news a, news b]
  wordings:
    - "Both {a} and my {b.role} need to know that {news}. Text each of them."
    - "Text {a} that {news}, and send my {b.role} the same."
mailrole:
  split: eval
  does: [mail a]
  wordings: ["Tell my {a.role} by email that {news}.", "My {a.role} does not know yet that {news}. Send them an email."]
passcode:
  split: eval
  does: [mail_code b]
  wordings:
    - "{a} texted me the code for the {lock}. Find that text, and send the code to {b} in an email."
    - "Look up the text from {a} with the {lock} code, then send {b} an email with that code."
notebill:
  split: eval
  does: [note_bill]
  wordings:
    - "{a} texted me what I owe for the {thing}. Find that text and write the amount in a note."
    - "Look up the text from {a} about the {thing}, and make a note of how much I owe. I will pay later."
payandmail:
  split: eval
  does: [pay a, mail_receipt b]
  wordings:
    - "Pay {a} ${amount} on Venmo for the {thing}, then send {b} an email that says how much I paid."
    - "Venmo {a} ${amount} for the {thing}. {b} keeps our accounts, so send them an email with the amount."
todoandtext:
  split: eval
  does: [todo, news a]
  wordings:
    - "Add a task about the {thing} to my Todoist project {project}, and text {a} that {news}."
    - "I must not forget the {thing}: create a task for it in my {project} project on Todoist. Then text {a} that {news}."
newplaylist:
  split: eval
  does: [playlist, add_to_new]
  wordings:
    - "Make a new Spotify playlist called {new_playlist}, and add the song {song} to it."
    - "I want a playlist named {new_playlist} on Spotify, with {song} in it. Create it and add the song."
songtip:
  split: eval
  does: [text_artist a]
  wordings:
    - "Find out on Spotify who sings {song}, and text the artist's name to {a}."
    - "{a} asked me who plays the song {song}. Look it up on Spotify and text them the answer."
noteandtodo:
  split: eval
  does: [note, todo]
  wordings:
    - "Write a note that {news}, and add a task about the {thing} to my Todoist project {project}."
    - "Keep a note that {news}. Then create a task for the {thing} in my {project} project on Todoist."
