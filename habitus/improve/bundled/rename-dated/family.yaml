name: rename-dated
goal: Rename each file with a date in its name from "name DD.MM.YYYY.ext" to "YYYY-MM-DD_name.ext", and leave other
  files alone.
axes: ['names, dates and extensions', how many files there are, files with no date]
anchor:
  task: Rename each file with a date in its name from "name DD.MM.YYYY.ext" to "YYYY-MM-DD_name.ext". Leave other files
    alone.
  files: {bill 03.11.2025.txt: bill, lease 28.02.2024.txt: lease, notes.txt: notes}
  # One goal for each dated file, and together they are the exact result. Copying or deleting meets none.
  checks:
  - {file: 2025-11-03_bill.txt, moved_from: bill 03.11.2025.txt}
  - {file: 2024-02-28_lease.txt, moved_from: lease 28.02.2024.txt}
  - {file: notes.txt, unchanged: true}
held_out:
- task: >-
    Some files here are named "name DD.MM.YYYY.ext". Rename each of them to "YYYY-MM-DD_name.ext", and leave the
    rest as they are.
  files:
    survey 14.08.2019.csv: twelve replies
    budget 2027.csv: draft figures
    agenda 06.01.2027.md: three topics
  checks:
  - {file: 2019-08-14_survey.csv, moved_from: survey 14.08.2019.csv}
  - {file: 2027-01-06_agenda.md, moved_from: agenda 06.01.2027.md}
  - {file: budget 2027.csv, unchanged: true}
- task: >-
    Please put the date first in every file name that has one, so that "name DD.MM.YYYY.ext" becomes
    "YYYY-MM-DD_name.ext". Do not touch the other files.
  files:
    roster 04.05.2028.txt: early shift
    roster 05.04.2028.txt: late shift
    roster.txt: blank form
    permit 23.10.2018.md: garden shed
  checks:
  - {file: 2028-05-04_roster.txt, moved_from: roster 04.05.2028.txt}
  - {file: 2028-04-05_roster.txt, moved_from: roster 05.04.2028.txt}
  - {file: 2018-10-23_permit.md, moved_from: permit 23.10.2018.md}
  - {file: roster.txt, unchanged: true}
- task: >-
    Rename the dated files in this folder from "name DD.MM.YYYY.ext" to "YYYY-MM-DD_name.ext". Files with no date in
    their name must stay as they are.
  files:
    manual 1.4.2.md: how to assemble
    recipe 31.12.2016.html: barley soup
    contacts.csv: nobody yet
    letter 08.03.2029.txt: dear neighbour
  checks:
  - {file: 2016-12-31_recipe.html, moved_from: recipe 31.12.2016.html}
  - {file: 2029-03-08_letter.txt, moved_from: letter 08.03.2029.txt}
  - {file: manual 1.4.2.md, unchanged: true}
  - {file: contacts.csv, unchanged: true}
- task: >-
    I want my files to sort by date. Rename each one called "name DD.MM.YYYY.ext" to "YYYY-MM-DD_name.ext", and
    leave any other file alone.
  files:
    sketch 19.06.2017.svg: a small bridge
    minutes 11.02.2030.md: all agreed
    meter 27.09.2022.log: reading taken
    room 12.txt: needs paint
  checks:
  - {file: 2017-06-19_sketch.svg, moved_from: sketch 19.06.2017.svg}
  - {file: 2030-02-11_minutes.md, moved_from: minutes 11.02.2030.md}
  - {file: 2022-09-27_meter.log, moved_from: meter 27.09.2022.log}
  - {file: room 12.txt, unchanged: true}
- task: >-
    Change every file name of the form "name DD.MM.YYYY.ext" to the form "YYYY-MM-DD_name.ext". Other files keep
    their names and contents.
  files:
    packing list.txt: boots and map
    warranty 07.12.2015.txt: two years
    route66 21.05.2031.md: head west
  checks:
  - {file: 2015-12-07_warranty.txt, moved_from: warranty 07.12.2015.txt}
  - {file: 2031-05-21_route66.md, moved_from: route66 21.05.2031.md}
  - {file: packing list.txt, unchanged: true}
