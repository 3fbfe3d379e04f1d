# The desk at which every correction is taught: an invented user, her tools, and rules that a case may start with.
user: {first_name: Maya, last_name: Chen, email: maya@example.com, timezone: America/Los_Angeles}
now: "2026-03-18T12:00:00-07:00"  # a Wednesday

tools:
  - name: phone.send_text
    description: Send a text message.
    parameters: {properties: {to: &text {type: string}, message: *text}, required: [to, message]}
  - name: mail.send
    description: Send a new email.
    parameters: &mail
      properties: {to: &list {type: array, items: *text}, cc: *list, bcc: *list, subject: *text, body: *text, attachments: *list}
      required: [to, subject, body]
  - name: mail.reply
    description: Send a reply to an email.
    parameters: &answer
      properties: {message_id: *text, to: *list, cc: *list, bcc: *list, body: *text, attachments: *list}
      required: [message_id, to, body]
  - {name: mail.forward, description: Forward an email to other people., parameters: *answer}
  - {name: mail.save_draft, description: Save an email as a draft without sending it., parameters: *mail}
  - {name: mail.search, description: Find emails., read_only: true, parameters: {properties: {query: *text}}}
  - name: venmo.pay
    description: Send a payment to someone.
    parameters: &money
      properties: {to: *text, amount: {type: number}, note: {type: string, default: ""}, private: {type: boolean, default: false}}
      required: [to, amount]
  - {name: venmo.request, description: Ask someone for a payment., parameters: *money}
  - name: calendar.create_event
    description: Put a meeting or another event in the calendar.
    parameters: {properties: {title: *text, start: *text, end: *text, attendees: *list}, required: [title, start, end]}
  - name: calendar.move_event
    description: Move a meeting or another event to a new time.
    parameters: {properties: {event_id: *text, start: *text, end: *text}, required: [event_id, start, end]}
  - name: calendar.list_events
    description: List the events of a day.
    read_only: true
    parameters: {properties: {day: *text}, required: [day]}
  - name: files.write
    description: Save a file, such as a letter or an invoice.
    parameters: {properties: {path: *text, content: *text}, required: [path, content]}
  - name: files.move
    description: Move a file.
    parameters: {properties: {source: *text, destination: *text}, required: [source, destination]}
  - name: files.delete
    description: Delete a file.
    parameters: {properties: {path: *text}, required: [path]}
  - name: todos.add
    description: Add a todo.
    parameters: {properties: {title: *text, due: {type: string, format: date}}, required: [title]}
  - name: notes.create
    description: Write a note.
    parameters: {properties: {title: *text, body: *text}, required: [title, body]}

sources:
  events: {tool: calendar.list_events, args: {day: "{{ call.start }}"}, items: "events[]", at: start, end: end, skip: {status: cancelled}}

# What calendar.list_events returns.
listing:
  events:
    - {id: a, start: "2026-03-19T13:00", end: "2026-03-19T14:00"}
    - {id: b, start: "2026-03-20T10:00", end: "2026-03-20T10:30"}
    - {id: c, start: "2026-03-20T11:00", end: "2026-03-20T11:30"}
    - {id: d, start: "2026-03-20T14:00", end: "2026-03-20T14:30"}
    - {id: e, start: "2026-03-20T15:00", end: "2026-03-20T15:30"}
    - {id: f, start: "2026-03-23T10:00", end: "2026-03-23T10:30"}
    - {id: g, start: "2026-03-23T11:00", end: "2026-03-23T11:30"}
    - {id: h, start: "2026-03-23T14:00", end: "2026-03-23T14:30"}
    - {id: i, start: "2026-03-23T15:00", end: "2026-03-23T15:30", status: cancelled}

rules:
  - name: sign_texts
    statement: Sign my texts with my first name.
    trigger: phone.send_text
    field: message
    require: {ends_with: "{{ user.first_name }}"}
  - name: sign_mail
    statement: Sign my emails with my full name.
    trigger: [mail.send, mail.reply, mail.forward]
    field: body
    require: {ends_with: Maya Chen}
  - name: ask_before_sending
    statement: Ask me before sending any email.
    trigger: [mail.send, mail.reply, mail.forward]
    on_violation: ask
  - name: private
    statement: Keep my payments private.
    trigger: venmo.pay
    field: private
    require: {equals: true}
  - name: short_notes
    statement: Keep payment notes to six words.
    trigger: venmo.pay
    field: note
    require: {max_words: 6}
  - name: free_lunch
    statement: Keep lunchtime free of meetings.
    trigger: [calendar.create_event, calendar.move_event]
    field: start
    require: {time_between: ["13:00", "12:00"]}
  - name: gaps
    statement: Leave 30 minutes between my meetings.
    trigger: [calendar.create_event, calendar.move_event]
    field: start
    require: {gap_at_least: {minutes: 30, in: events}}
  - name: date_notes
    statement: Start the title of my notes with the date.
    trigger: notes.create
    field: title
    require: {starts_with: "{{ today }}"}
