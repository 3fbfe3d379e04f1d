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
  # Each goal needs some adding up, so that the rows merely rewritten as name=value earn nothing.
  # The limit on lines leaves room for a header, and none for a list of guesses.
  checks:
  - file: totals.txt
    has: [bus=9, rent=700]
    max_lines: 4
    lacks: [food=35, food=18, food=27]
  - file: totals.txt
    has: [food=80]
    max_lines: 4
  - file: totals.txt
    lines: [bus=9, food=80, rent=700]
  - {file: costs.csv, unchanged: true}
held_out:
- task: >-
    Add up change for each part in the table stock.csv. Write the results to totals.txt, one name=sum a line, sorted
    by name, with no header.
  files:
    stock.csv: |
      part,change
      washer,40
      bolt,25
      washer,-12
      hinge,16
      bolt,-8
      hinge,7
      washer,9
  checks:
  - file: totals.txt
    has: [bolt=17]
    max_lines: 4
  - file: totals.txt
    has: [hinge=23]
    max_lines: 4
  - file: totals.txt
    has: [washer=37]
    max_lines: 4
  - file: totals.txt
    lines: [bolt=17, hinge=23, washer=37]
  - {file: stock.csv, unchanged: true}
- task: >-
    From harvest.csv, I need the sum of baskets for each orchard in totals.txt: one name=sum a line, sorted by name,
    no header.
  files:
    harvest.csv: |
      orchard,picker,baskets
      ridge,una,13
      brook,per,21
      ridge,per,8
      meadow,una,17
      ridge,sol,15
      brook,sol,6
  checks:
  - file: totals.txt
    has: [brook=27, meadow=17]
    max_lines: 4
  - file: totals.txt
    has: [ridge=36]
    max_lines: 4
  - file: totals.txt
    lines: [brook=27, meadow=17, ridge=36]
  - {file: harvest.csv, unchanged: true}
- task: >-
    Please total the table quiz.csv: for each player, write the sum of points to totals.txt as one name=sum line.
    Sort the lines by name and leave out the header.
  files:
    quiz.csv: |
      points,player
      12,yara
      -9,emil
      5,noor
      4,emil
      -3,yara
      18,noor
      -6,emil
      20,yara
  checks:
  - file: totals.txt
    has: [emil=-11]
    max_lines: 4
  - file: totals.txt
    has: [noor=23]
    max_lines: 4
  - file: totals.txt
    has: [yara=29]
    max_lines: 4
  - file: totals.txt
    lines: [emil=-11, noor=23, yara=29]
  - {file: quiz.csv, unchanged: true}
- task: >-
    Write totals.txt from the table parcels.csv, with the sum of weight for each depot: one name=sum a line, sorted
    by name, without a header.
  files:
    parcels.csv: |
      ticket,depot,weight
      301,quay,32
      302,hill,14
      303,mill,55
      304,quay,11
      305,airfield,26
      306,hill,29
      307,quay,7
      308,mill,16
      309,quay,10
  checks:
  - file: totals.txt
    has: [airfield=26, hill=43]
    max_lines: 5
  - file: totals.txt
    has: [mill=71]
    max_lines: 5
  - file: totals.txt
    has: [quay=60]
    max_lines: 5
  - file: totals.txt
    lines: [airfield=26, hill=43, mill=71, quay=60]
  - {file: parcels.csv, unchanged: true}
- task: >-
    What does balance come to for each club in ledger.csv? Put the sums in totals.txt, one name=sum a line, sorted
    by name, with no header.
  files:
    ledger.csv: |
      club,balance,month
      rowing,150,jan
      chess,-30,jan
      pottery,-45,feb
      rowing,-60,feb
      chess,85,mar
      chess,20,apr
      rowing,35,apr
  checks:
  - file: totals.txt
    has: [chess=75, pottery=-45]
    max_lines: 4
  - file: totals.txt
    has: [rowing=125]
    max_lines: 4
  - file: totals.txt
    lines: [chess=75, pottery=-45, rowing=125]
  - {file: ledger.csv, unchanged: true}
