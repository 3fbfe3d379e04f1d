name: rename-dated
goal: Rename each file with a date in its name from "name DD.MM.YYYY.ext" to "YYYY-MM-DD_name.ext", and leave other files
  alone.
axes: ['names, dates and extensions', how many files there are, files with no date]
anchor:
  task: Rename each file with a date in its name from "name DD.MM.YYYY.ext" to "YYYY-MM-DD_name.ext". Leave other files
    alone.
  files: {bill 03.11.2025.txt: bill, lease 28.02.2024.txt: lease, notes.txt: notes}
  checks:
  - file: 2025-11-03_bill.txt
    lines: [bill]
  - file: 2024-02-28_lease.txt
    lines: [lease]
  - {file: bill 03.11.2025.txt, absent: true}
  - {file: lease 28.02.2024.txt, absent: true}
  - {file: notes.txt}
held_out:
- task: Rename each file with a date in its name from "name DD.MM.YYYY.ext" to "YYYY-MM-DD_name.ext". Leave other files
    alone.
  files: {scan 05.06.2023.txt: scan, memo 17.09.2025.txt: memo, todo.txt: todo}
  checks:
  - file: 2023-06-05_scan.txt
    lines: [scan]
  - file: 2025-09-17_memo.txt
    lines: [memo]
  - {file: scan 05.06.2023.txt, absent: true}
  - {file: memo 17.09.2025.txt, absent: true}
  - {file: todo.txt}
- task: Rename each file with a date in its name from "name DD.MM.YYYY.ext" to "YYYY-MM-DD_name.ext". Leave other files
    alone.
  files: {quote 01.12.2022.md: quote, readme.md: readme}
  checks:
  - file: 2022-12-01_quote.md
    lines: [quote]
  - {file: quote 01.12.2022.md, absent: true}
  - {file: readme.md}
- task: Rename each file with a date in its name from "name DD.MM.YYYY.ext" to "YYYY-MM-DD_name.ext". Leave other files
    alone.
  files: {tax 30.04.2021.txt: tax, rent 02.01.2026.txt: rent, ideas.txt: ideas}
  checks:
  - file: 2021-04-30_tax.txt
    lines: [tax]
  - file: 2026-01-02_rent.txt
    lines: [rent]
  - {file: tax 30.04.2021.txt, absent: true}
  - {file: rent 02.01.2026.txt, absent: true}
  - {file: ideas.txt}
- task: Rename each file with a date in its name from "name DD.MM.YYYY.ext" to "YYYY-MM-DD_name.ext". Leave other files
    alone.
  files: {trip 09.10.2024.csv: trip, menu 10.09.2024.md: menu, list.csv: list}
  checks:
  - file: 2024-10-09_trip.csv
    lines: [trip]
  - file: 2024-09-10_menu.md
    lines: [menu]
  - {file: trip 09.10.2024.csv, absent: true}
  - {file: menu 10.09.2024.md, absent: true}
  - {file: list.csv}
- task: Rename each file with a date in its name from "name DD.MM.YYYY.ext" to "YYYY-MM-DD_name.ext". Leave other files
    alone.
  files: {plan 12.07.2020.txt: plan, version 2.txt: version}
  checks:
  - file: 2020-07-12_plan.txt
    lines: [plan]
  - {file: plan 12.07.2020.txt, absent: true}
  - {file: version 2.txt}
