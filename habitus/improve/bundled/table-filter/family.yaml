name: table-filter
goal: 'Filter a CSV table: write its header and the rows whose column has a value, in any letter case, to another file.'
axes: [the file and its columns, 'the value, and other values that contain it', letter case]
anchor:
  task: 'Filter the table orders.csv: write its header and the rows whose status is open, in any letter case, to out.csv.'
  files:
    orders.csv: |
      id,item,status
      1,lamp,open
      2,desk,paid
      3,chair,Open
      4,rug,reopened
  checks:
  - file: out.csv
    has: ['id,item,status']
  - file: out.csv
    has: ['1,lamp,open', '3,chair,Open']
  - file: out.csv
    lines: ['id,item,status', '1,lamp,open', '3,chair,Open']
held_out:
- task: 'Filter the table pets.csv: write its header and the rows whose kind is cat, in any letter case, to out.csv.'
  files:
    pets.csv: |
      name,kind
      Rex,dog
      Tom,cat
      Ada,CAT
      Bo,bobcat
  checks:
  - file: out.csv
    has: ['name,kind']
  - file: out.csv
    has: ['Tom,cat', 'Ada,CAT']
  - file: out.csv
    lines: ['name,kind', 'Tom,cat', 'Ada,CAT']
- task: 'Filter the table staff.csv: write its header and the rows whose team is sales, in any letter case, to out.csv.'
  files:
    staff.csv: |
      team,name
      Sales,Ines
      presales,Omar
      sales,Lin
      legal,Piet
  checks:
  - file: out.csv
    has: ['team,name']
  - file: out.csv
    has: ['Sales,Ines', 'sales,Lin']
  - file: out.csv
    lines: ['team,name', 'Sales,Ines', 'sales,Lin']
- task: 'Filter the table books.csv: write its header and the rows whose lang is de, in any letter case, to out.csv.'
  files:
    books.csv: |
      title,lang,year
      Emma,en,1815
      Faust,de,1808
      Momo,DE,1973
      Candide,fr,1759
  checks:
  - file: out.csv
    has: ['title,lang,year']
  - file: out.csv
    has: ['Faust,de,1808', 'Momo,DE,1973']
  - file: out.csv
    lines: ['title,lang,year', 'Faust,de,1808', 'Momo,DE,1973']
- task: 'Filter the table rooms.csv: write its header and the rows whose state is free, in any letter case, to out.csv.'
  files:
    rooms.csv: |
      room,floor,state
      A1,1,free
      A2,1,busy
      B1,2,FREE
      B2,2,not free
      C1,3,free
  checks:
  - file: out.csv
    has: ['room,floor,state']
  - file: out.csv
    has: ['A1,1,free', 'B1,2,FREE', 'C1,3,free']
  - file: out.csv
    lines: ['room,floor,state', 'A1,1,free', 'B1,2,FREE', 'C1,3,free']
- task: 'Filter the table trips.csv: write its header and the rows whose to is Rome, in any letter case, to out.csv.'
  files:
    trips.csv: |
      from,to
      Oslo,Rome
      Rome,Bern
      Riga,rome
      Bern,Oslo
  checks:
  - file: out.csv
    has: ['from,to']
  - file: out.csv
    has: ['Oslo,Rome', 'Riga,rome']
  - file: out.csv
    lines: ['from,to', 'Oslo,Rome', 'Riga,rome']
