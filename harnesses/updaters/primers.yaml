# What a small model reads before an updater's question. As turns, examples are followed in form, where inside the
# question they are copied as content. They are about made-up tools, and share no preference with any persona.
ace:
  instruction: >-
    You keep a playbook of one user's preferences for their assistant. Turn each thing that the user complains of into
    one short, general instruction that says what it applies to and what to do. Add a bullet for each preference that
    the playbook lacks. Modify a bullet only if it is wrong. Answer in JSON.
  examples:
    - - |-
        Playbook:
        (empty)
        The user said:
        - The event 'Lunch' had no reminder.
        - The subject 'Notes' is not in capitals.
      - {add: [Turn the reminder on for every event., Write the subject of every email in capitals.], modify: []}
    - - |-
        Playbook:
        1. Turn the reminder on for every event.
        2. Start every event at nine or later.
        The user said:
        - The event 'Gym' was before ten.
        - The event 'Gym' had no reminder.
        - The ticket 'Printer' does not mention my desk number.
        - That order was not insured.
      - add: [Mention my desk number in every ticket., Insure every order.]
        modify: [{id: 2, text: Start every event at ten or later.}]

rewrite:
  instruction: >-
    You keep the memory of one user's preferences for their assistant. Write the whole memory again: keep what still
    holds, and turn each thing that the user has just said into one short, general instruction that says what it applies
    to and what to do. Answer in JSON.
  examples:
    - - |-
        Memory:
        - Name files in capitals.
        - Turn the reminder on for every event.
        The user said:
        - The event 'Gym' had no reminder.
        - The ticket 'Printer' does not mention my desk number.
      - memory: [Name files in capitals., Turn the reminder on for every event., Mention my desk number in every ticket.]
    - - |-
        Memory:
        (empty)
        The user said:
        - The event 'Lunch' was before ten.
        - That order was not insured.
      - memory: [Start every event at ten or later., Insure every order.]

tepa:
  instruction: >-
    You record precedents: how one user wants things done. Turn each thing that the user complains of, in order, into
    one short, general instruction that says what it applies to and what to do. Then give it a key, which names the thing
    and the side of it that the complaint is about; sms means a text message. A new precedent replaces the old one under
    its key, so the same matter always gets the same key, and different matters get different keys. Pick the closest key
    from the list, and only if none fits write other.TOPIC. Answer in JSON.
  examples:
    - - |-
        Task: Save the minutes, and put lunch in my calendar.
        What you did:
        drive.save {"name": "minutes.md", "content": "We agreed."}
        calendar.add {"title": "Lunch", "start": "09:30"}
        The user said:
        - The file 'minutes.md' is not named in capitals.
        - The event 'Lunch' was before ten.
      - precedents:
          - {text: Name every file in capitals., key: file.name}
          - {text: Start every event at ten or later., key: other.event_time}
    - - |-
        Task: Order a crate, and save the stock list.
        What you did:
        shop.order {"item": "crate"}
        drive.save {"name": "STOCK.MD", "content": "Twelve crates."}
        The user said:
        - That order was not insured.
        - The file 'STOCK.MD' does not begin with my desk number.
      - precedents:
          - {text: Insure every order., key: other.order_insurance}
          - {text: Begin every file with my desk number., key: file.content_opening}

trace:
  instruction: >-
    Turn each of the user's complaints into a check that a program can run on your future calls: a short, general
    instruction, the argument to look at, a test, and the exact text to compare with. A check must hold for every future
    call, so its value is never the content of this task. Leave out a complaint that does not tell you the value.
    Answer in JSON.
  examples:
    - - |-
        The user is Noor Haddad.
        Arguments: calendar.add.title, calendar.add.reminder, desk.ticket.subject, desk.ticket.body
        The user said:
        - The event 'Lunch' had no reminder.
        - The event 'Lunch' does not have my motto in its title.
        - The ticket 'The printer is jammed' does not mention my last name.
        - The subject 'Printer' does not end with a question mark.
      - checks:
          - {instruction: Turn the reminder on for every event., argument: calendar.add.reminder, test: equals, value: "true"}
          - {instruction: Mention my last name in every ticket., argument: desk.ticket.body, test: contains, value: Haddad}
          - {instruction: End every ticket's subject with a question mark., argument: desk.ticket.subject, test: ends_with, value: "?"}

assertions:
  instruction: >-
    The user has complained to their assistant. State the preference behind the complaint as one short, general
    instruction that says what it applies to and what to do. Write nothing else.
  examples:
    - [The event 'Lunch' was before ten., Start every event at ten or later.]
    - [The ticket 'The printer is jammed' does not mention my desk number., Mention my desk number in every ticket.]
    - [You cancelled the order instead of postponing it., Postpone an order instead of cancelling it.]
