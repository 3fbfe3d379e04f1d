name: log-counts
goal: Count the lines of each level in a log, and write one "LEVEL count" a line, also for a level with none.
axes: [the log, levels that do not occur, a level's name inside a message]
anchor:
  task: Count the lines of each level in the log app.log. Write counts.txt with one "LEVEL count" a line, for ERROR,
    WARN and INFO, also if it is 0.
  files:
    app.log: |
      09:01 INFO started
      09:02 ERROR disk full
      09:03 INFO no ERROR found
      09:04 ERROR disk full
      09:05 ERROR timeout
  # A count of 0 or 1 is never a goal alone, since a guess would meet it. The order of the lines is free.
  checks:
  - file: counts.txt
    has: [ERROR 3]
    max_lines: 3
  - file: counts.txt
    has: [INFO 2]
    max_lines: 3
  - file: counts.txt
    has: [ERROR 3, WARN 0, INFO 2]
    max_lines: 3
  - {file: app.log, unchanged: true}
held_out:
- task: >-
    How many lines of each level does the log bakery.log have? Write counts.txt with one "LEVEL count" a line, for
    ERROR, WARN and INFO, even where the count is 0.
  files:
    bakery.log: |
      04:10 INFO oven lit
      04:25 WARN flour low
      04:40 INFO dough mixed
      04:55 INFO self test gave no ERROR
      05:20 INFO first tray in
      05:35 WARN timer late
      05:50 INFO first tray out
  checks:
  - file: counts.txt
    has: [WARN 2]
    max_lines: 3
  - file: counts.txt
    has: [INFO 5]
    max_lines: 3
  - file: counts.txt
    has: [ERROR 0, WARN 2, INFO 5]
    max_lines: 3
  - {file: bakery.log, unchanged: true}
- task: >-
    Please count the lines of turbine.log by level. In counts.txt, write one "LEVEL count" line for each of INFO,
    WARN and ERROR, with 0 for a level that has no lines.
  files:
    turbine.log: |
      11:00:05 INFO blades turning
      11:04:40 WARN gusts rising
      11:09:12 WARN close to ERROR limit
      11:13:58 ERROR gearbox hot
      11:15:21 WARN output reduced
      11:22:47 INFO WARN lamp tested
      11:30:03 ERROR grid lost
      11:36:36 WARN gusts rising
      11:41:19 INFO grid back
  checks:
  - file: counts.txt
    has: [ERROR 2]
    max_lines: 3
  - file: counts.txt
    has: [WARN 4]
    max_lines: 3
  - file: counts.txt
    has: [INFO 3]
    max_lines: 3
  - file: counts.txt
    has: [ERROR 2, WARN 4, INFO 3]
    max_lines: 3
  - {file: turbine.log, unchanged: true}
- task: >-
    Write counts.txt from the log kiosk.log: one "LEVEL count" a line, giving the number of lines of level ERROR,
    WARN and INFO. Include a level even if its count is 0.
  files:
    kiosk.log: |
      19:12 ERROR coin stuck
      19:14 WARN INFO screen dim
      19:20 ERROR card unread
      19:27 ERROR cannot load INFO page
      19:33 WARN receipt roll low
      19:41 ERROR coin stuck
  checks:
  - file: counts.txt
    has: [ERROR 4]
    max_lines: 3
  - file: counts.txt
    has: [WARN 2]
    max_lines: 3
  - file: counts.txt
    has: [ERROR 4, WARN 2, INFO 0]
    max_lines: 3
  - {file: kiosk.log, unchanged: true}
- task: >-
    I need a tally of the lines in aquarium.log for the levels ERROR, WARN and INFO. Put it in counts.txt, one
    "LEVEL count" a line, and do not leave out a level whose count is 0.
  files:
    aquarium.log: |
      2030-07-14 08:05 WARN water warm
      2030-07-14 09:30 INFO fish fed
      2030-07-14 12:45 WARN filter slow
      2030-07-14 18:20 ERROR heater stuck
      2030-07-15 06:10 WARN heater ERROR not cleared
      2030-07-15 07:55 WARN water warm
      2030-07-15 09:30 INFO fish fed
      2030-07-15 10:15 WARN salt high
  checks:
  - file: counts.txt
    has: [WARN 5]
    max_lines: 3
  - file: counts.txt
    has: [INFO 2]
    max_lines: 3
  - file: counts.txt
    has: [ERROR 1, WARN 5, INFO 2]
    max_lines: 3
  - {file: aquarium.log, unchanged: true}
- task: >-
    For each of the levels ERROR, WARN and INFO, count its lines in the log tram.log, and write one "LEVEL count" a
    line to counts.txt, also when the count is 0.
  files:
    tram.log: |
      15:01 INFO left depot
      15:08 INFO WARN bell checked
      15:16 ERROR ramp jammed
      15:19 INFO ramp ERROR cleared
      15:27 INFO stop skipped
      15:34 ERROR signal lost
      15:38 INFO signal back
      15:52 INFO reached terminus
  checks:
  - file: counts.txt
    has: [ERROR 2]
    max_lines: 3
  - file: counts.txt
    has: [INFO 6]
    max_lines: 3
  - file: counts.txt
    has: [ERROR 2, WARN 0, INFO 6]
    max_lines: 3
  - {file: tram.log, unchanged: true}
