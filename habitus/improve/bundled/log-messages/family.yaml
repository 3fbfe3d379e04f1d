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
  # The goals: the first message; the others; all, with none that only mentions the level; the exact result.
  checks:
  - file: messages.txt
    has: [disk full]
    lacks: [started]
  - file: messages.txt
    has: [timeout]
    lacks: [started]
  - file: messages.txt
    has: [disk full, timeout]
    lacks: [started, found]
  - file: messages.txt
    lines: [disk full, timeout]
  - {file: app.log, unchanged: true}
held_out:
- task: >-
    Write the messages of level WARN in the log greenhouse.log to messages.txt: each once, one a line, in the order
    they first appear, without time or level.
  files:
    greenhouse.log: |
      05:40 INFO vents opened
      05:52 WARN humidity high
      06:03 WARN soil dry
      06:15 INFO last WARN acknowledged
      06:21 ERROR pump stalled
      06:30 WARN humidity high
      06:44 WARN tank low
  checks:
  - file: messages.txt
    has: [humidity high]
    lacks: [vents opened, pump stalled]
  - file: messages.txt
    has: [soil dry, tank low]
    lacks: [vents opened, pump stalled]
  - file: messages.txt
    has: [humidity high, soil dry, tank low]
    lacks: [vents opened, pump stalled, acknowledged]
  - file: messages.txt
    lines: [humidity high, soil dry, tank low]
  - {file: greenhouse.log, unchanged: true}
- task: >-
    I need the ERROR messages from printer.log in messages.txt, one a line, in order of first appearance. Drop the
    time and the level, and list a repeated message only once.
  files:
    printer.log: |
      13:02:11 ERROR cover open
      13:02:48 WARN toner low
      13:04:05 ERROR paper jam
      13:04:30 ERROR cover open
      13:05:17 INFO ERROR light switched off
      13:06:02 ERROR paper jam
      13:07:39 INFO page printed
      13:08:20 ERROR paper jam
  checks:
  - file: messages.txt
    has: [cover open]
    lacks: [toner low, page printed]
  - file: messages.txt
    has: [paper jam]
    lacks: [toner low, page printed]
  - file: messages.txt
    has: [cover open, paper jam]
    lacks: [toner low, page printed, light switched off]
  - file: messages.txt
    lines: [cover open, paper jam]
  - {file: printer.log, unchanged: true}
- task: >-
    Extract the messages of level INFO from the log kiln.log to messages.txt. Give each once, one a line, in the
    order they first occur, with no time or level.
  files:
    kiln.log: |
      16:05 INFO door sealed
      16:10 DEBUG probe polled
      16:35 INFO heating
      17:00 WARN missing INFO field in recipe
      17:25 INFO heating
      18:50 INFO target reached
  checks:
  - file: messages.txt
    has: [door sealed]
    lacks: [probe polled]
  - file: messages.txt
    has: [heating, target reached]
    lacks: [probe polled]
  - file: messages.txt
    has: [door sealed, heating, target reached]
    lacks: [probe polled, field in recipe]
  - file: messages.txt
    lines: [door sealed, heating, target reached]
  - {file: kiln.log, unchanged: true}
- task: >-
    Please go through lift.log and put every distinct message of level ERROR in messages.txt, one a line, in the
    order first seen, without date, time or level.
  files:
    lift.log: |
      2031-03-08 23:41 WARN cabin overloaded
      2031-03-08 23:47 ERROR brake worn
      2031-03-08 23:55 ERROR door blocked
      2031-03-09 00:02 WARN two ERROR reports pending
      2031-03-09 00:10 ERROR door blocked
      2031-03-09 00:18 INFO parked at lobby
      2031-03-09 00:26 ERROR sensor sent WARN code
  checks:
  - file: messages.txt
    has: [brake worn]
    lacks: [cabin overloaded, parked at lobby]
  - file: messages.txt
    has: [door blocked, sensor sent WARN code]
    lacks: [cabin overloaded, parked at lobby]
  - file: messages.txt
    has: [brake worn, door blocked, sensor sent WARN code]
    lacks: [cabin overloaded, parked at lobby, reports pending]
  - file: messages.txt
    lines: [brake worn, door blocked, sensor sent WARN code]
  - {file: lift.log, unchanged: true}
- task: >-
    Which messages in the log buoy.log have the level WARN? Write each once to messages.txt, one a line, in order of
    first appearance, leaving out the time and the level.
  files:
    buoy.log: |
      02:00:30 ERROR WARN beacon failed
      02:15:30 WARN battery weak
      02:30:30 WARN battery weak
      02:45:30 INFO position sent
      03:00:30 WARN drifting east
      03:15:30 INFO raised WARN threshold
      03:30:30 WARN swell rising
      03:45:30 WARN drifting east
      04:00:30 INFO position sent
  checks:
  - file: messages.txt
    has: [battery weak]
    lacks: [position sent]
  - file: messages.txt
    has: [drifting east, swell rising]
    lacks: [position sent]
  - file: messages.txt
    has: [battery weak, drifting east, swell rising]
    lacks: [position sent, beacon failed, threshold]
  - file: messages.txt
    lines: [battery weak, drifting east, swell rising]
  - {file: buoy.log, unchanged: true}
