name: log-messages
goal: 'Extract from a log the messages of one level to a file: each once, one a line, without time or level.'
axes: [the log and the level, repeated messages, a level's name inside a message]
anchor:
  task: 'Extract from the log app.log the messages of level ERROR to messages.txt: each once, one a line, without time
    or level.'
  files:
    app.log: |
      09:01 INFO started
      09:02 ERROR disk full
      09:03 INFO no ERROR found
      09:04 ERROR disk full
      09:05 ERROR timeout
  checks:
  - file: messages.txt
    has: &id001 [disk full, timeout]
  - file: messages.txt
    lacks: [':', ERROR]
  - file: messages.txt
    lines: *id001
held_out:
- task: 'Extract from the log web.log the messages of level ERROR to messages.txt: each once, one a line, without time
    or level.'
  files:
    web.log: |
      10:00 ERROR bad gateway
      10:01 WARN slow page
      10:02 ERROR not found
      10:03 ERROR bad gateway
  checks:
  - file: messages.txt
    has: &id002 [bad gateway, not found]
  - file: messages.txt
    lacks: [':', ERROR]
  - file: messages.txt
    lines: *id002
- task: 'Extract from the log db.log the messages of level WARN to messages.txt: each once, one a line, without time or
    level.'
  files:
    db.log: |
      01:10 WARN lock held
      01:11 ERROR deadlock
      01:12 WARN lock held
      01:13 INFO WARN count reset
      01:14 WARN low cache
  checks:
  - file: messages.txt
    has: &id003 [lock held, low cache]
  - file: messages.txt
    lacks: [':', WARN]
  - file: messages.txt
    lines: *id003
- task: 'Extract from the log mail.log the messages of level ERROR to messages.txt: each once, one a line, without time
    or level.'
  files:
    mail.log: |
      14:20 INFO sent
      14:21 ERROR mailbox full
      14:22 INFO sent
      14:23 ERROR mailbox full
  checks:
  - file: messages.txt
    has: &id004 [mailbox full]
  - file: messages.txt
    lacks: [':', ERROR]
  - file: messages.txt
    lines: *id004
- task: 'Extract from the log jobs.log the messages of level WARN to messages.txt: each once, one a line, without time
    or level.'
  files:
    jobs.log: |
      22:00 INFO job began
      22:05 WARN retrying
      22:06 WARN queue long
      22:07 WARN retrying
      22:09 ERROR gave up
  checks:
  - file: messages.txt
    has: &id005 [retrying, queue long]
  - file: messages.txt
    lacks: [':', WARN]
  - file: messages.txt
    lines: *id005
- task: 'Extract from the log auth.log the messages of level ERROR to messages.txt: each once, one a line, without time
    or level.'
  files:
    auth.log: |
      07:30 ERROR wrong code
      07:31 INFO signed in
      07:32 ERROR locked out
      07:33 WARN ERROR rate high
      07:34 ERROR wrong code
  checks:
  - file: messages.txt
    has: &id006 [wrong code, locked out]
  - file: messages.txt
    lacks: [':', ERROR]
  - file: messages.txt
    lines: *id006
