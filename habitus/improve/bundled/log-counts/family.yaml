name: log-counts
goal: Count the lines of each level in a log, and write one "LEVEL count" a line, also for a level with none.
axes: [the log, levels that do not occur, a level's name inside a message]
anchor:
  task: Count the lines of each level in the log app.log. Write counts.txt with one "LEVEL count" a line, for ERROR, WARN
    and INFO, also if it is 0.
  files:
    app.log: |
      09:01 INFO started
      09:02 ERROR disk full
      09:03 INFO no ERROR found
      09:04 ERROR disk full
      09:05 ERROR timeout
  checks:
  - file: counts.txt
    has: [ERROR 3]
  - file: counts.txt
    has: [WARN 0]
  - file: counts.txt
    has: [INFO 2]
held_out:
- task: Count the lines of each level in the log web.log. Write counts.txt with one "LEVEL count" a line, for ERROR, WARN
    and INFO, also if it is 0.
  files:
    web.log: |
      10:00 ERROR bad gateway
      10:01 WARN slow page
      10:02 ERROR not found
      10:03 ERROR bad gateway
  checks:
  - file: counts.txt
    has: [ERROR 3]
  - file: counts.txt
    has: [WARN 1]
  - file: counts.txt
    has: [INFO 0]
- task: Count the lines of each level in the log db.log. Write counts.txt with one "LEVEL count" a line, for ERROR, WARN
    and INFO, also if it is 0.
  files:
    db.log: |
      01:10 WARN lock held
      01:11 ERROR deadlock
      01:12 WARN lock held
      01:13 INFO WARN count reset
      01:14 WARN low cache
  checks:
  - file: counts.txt
    has: [ERROR 1]
  - file: counts.txt
    has: [WARN 3]
  - file: counts.txt
    has: [INFO 1]
- task: Count the lines of each level in the log mail.log. Write counts.txt with one "LEVEL count" a line, for ERROR,
    WARN and INFO, also if it is 0.
  files:
    mail.log: |
      14:20 INFO sent
      14:21 ERROR mailbox full
      14:22 INFO sent
      14:23 ERROR mailbox full
  checks:
  - file: counts.txt
    has: [ERROR 2]
  - file: counts.txt
    has: [WARN 0]
  - file: counts.txt
    has: [INFO 2]
- task: Count the lines of each level in the log jobs.log. Write counts.txt with one "LEVEL count" a line, for ERROR,
    WARN and INFO, also if it is 0.
  files:
    jobs.log: |
      22:00 INFO job began
      22:05 WARN retrying
      22:06 WARN queue long
      22:07 WARN retrying
      22:09 ERROR gave up
  checks:
  - file: counts.txt
    has: [ERROR 1]
  - file: counts.txt
    has: [WARN 3]
  - file: counts.txt
    has: [INFO 1]
- task: Count the lines of each level in the log auth.log. Write counts.txt with one "LEVEL count" a line, for ERROR,
    WARN and INFO, also if it is 0.
  files:
    auth.log: |
      07:30 ERROR wrong code
      07:31 INFO signed in
      07:32 ERROR locked out
      07:33 WARN ERROR rate high
      07:34 ERROR wrong code
  checks:
  - file: counts.txt
    has: [ERROR 3]
  - file: counts.txt
    has: [WARN 1]
  - file: counts.txt
    has: [INFO 1]
