name: table-totals
goal: 'Total a CSV table: write the sum of a column for each name to a file, one name=sum a line, sorted by name, with
  no header.'
axes: [the file and its columns, how often a name occurs, negative numbers]
anchor:
  task: 'Total the table costs.csv: write the sum of amount for each category to totals.txt, one name=sum a line, sorted
    by name, with no header.'
  files:
    costs.csv: |
      category,amount
      rent,700
      food,35
      food,18
      bus,9
      food,27
  checks:
  - file: totals.txt
    has: [bus=9]
  - file: totals.txt
    has: [food=80]
  - file: totals.txt
    has: [rent=700]
  - file: totals.txt
    lines: [bus=9, food=80, rent=700]
held_out:
- task: 'Total the table hours.csv: write the sum of hours for each person to totals.txt, one name=sum a line, sorted
    by name, with no header.'
  files:
    hours.csv: |
      person,hours
      lin,6
      ada,7
      lin,8
      ada,5
      bo,4
  checks:
  - file: totals.txt
    has: [ada=12]
  - file: totals.txt
    has: [bo=4]
  - file: totals.txt
    has: [lin=14]
  - file: totals.txt
    lines: [ada=12, bo=4, lin=14]
- task: 'Total the table sales.csv: write the sum of units for each shop to totals.txt, one name=sum a line, sorted by
    name, with no header.'
  files:
    sales.csv: |
      shop,units
      west,14
      east,23
      west,19
      east,-5
  checks:
  - file: totals.txt
    has: [east=18]
  - file: totals.txt
    has: [west=33]
  - file: totals.txt
    lines: [east=18, west=33]
- task: 'Total the table rain.csv: write the sum of mm for each town to totals.txt, one name=sum a line, sorted by name,
    with no header.'
  files:
    rain.csv: |
      town,mm
      oslo,12
      bern,30
      oslo,17
      riga,8
      bern,26
  checks:
  - file: totals.txt
    has: [bern=56]
  - file: totals.txt
    has: [oslo=29]
  - file: totals.txt
    has: [riga=8]
  - file: totals.txt
    lines: [bern=56, oslo=29, riga=8]
- task: 'Total the table miles.csv: write the sum of miles for each car to totals.txt, one name=sum a line, sorted by
    name, with no header.'
  files:
    miles.csv: |
      car,miles
      van,120
      cab,45
      van,85
      cab,38
      van,16
  checks:
  - file: totals.txt
    has: [cab=83]
  - file: totals.txt
    has: [van=221]
  - file: totals.txt
    lines: [cab=83, van=221]
- task: 'Total the table votes.csv: write the sum of votes for each dish to totals.txt, one name=sum a line, sorted by
    name, with no header.'
  files:
    votes.csv: |
      dish,votes
      soup,3
      pie,11
      rice,6
      pie,9
      soup,14
  checks:
  - file: totals.txt
    has: [pie=20]
  - file: totals.txt
    has: [rice=6]
  - file: totals.txt
    has: [soup=17]
  - file: totals.txt
    lines: [pie=20, rice=6, soup=17]
