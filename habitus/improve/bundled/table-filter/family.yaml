name: table-filter
goal: 'Filter a CSV table: write its header and the rows whose column has a value, in any letter case, to another file.'
axes: [the file and its columns, 'the value, and other values that contain it', letter case]
anchor:
  task: 'Filter the table orders.csv: write its header and the rows whose status is open, in any letter case, to
    out.csv.'
  files:
    orders.csv: |
      id,item,status
      1,lamp,open
      2,desk,paid
      3,chair,Open
      4,rug,reopened
  # The goals: a rough filter; one that minds letter case; one that takes whole values only; the exact result.
  checks:
  - file: out.csv
    has: ['1,lamp,open']
    lacks: ['2,desk,paid']
  - file: out.csv
    has: ['1,lamp,open', '3,chair,Open']
    lacks: ['2,desk,paid']
  - file: out.csv
    has: ['1,lamp,open']
    lacks: ['2,desk,paid', '4,rug,reopened']
  - file: out.csv
    lines: ['id,item,status', '1,lamp,open', '3,chair,Open']
  - {file: orders.csv, unchanged: true}
held_out:
- task: >-
    From the table fruit.csv, write the header and the rows whose stage is ripe, in any letter case, to out.csv.
  files:
    fruit.csv: |
      crate,stage,kilos
      c14,unripe,12
      c15,ripe,9
      c16,green,20
      c17,RIPE,7
      c18,overripe,4
      c19,ripe,15
      c20,bruised,3
  checks:
  - file: out.csv
    has: ['c15,ripe,9', 'c19,ripe,15']
    lacks: ['c16,green,20', 'c20,bruised,3']
  - file: out.csv
    has: ['c15,ripe,9', 'c17,RIPE,7', 'c19,ripe,15']
    lacks: ['c16,green,20', 'c20,bruised,3']
  - file: out.csv
    has: ['c15,ripe,9', 'c19,ripe,15']
    lacks: ['c14,unripe,12', 'c16,green,20', 'c18,overripe,4', 'c20,bruised,3']
  - file: out.csv
    lines: ['crate,stage,kilos', 'c15,ripe,9', 'c17,RIPE,7', 'c19,ripe,15']
  - {file: fruit.csv, unchanged: true}
- task: >-
    Please filter ferries.csv into out.csv: keep the header and the rows whose arrival is Tarn, in any letter case.
  files:
    ferries.csv: |
      boat,departure,arrival
      Gull,Elby,tarn
      Heron,Tarn,Elby
      Otter,Vess,Tarn
      Puffin,Elby,Vess
      Seal,Vess,Tarnby
      Wren,Holm,TARN
      Pike,Tarn,Holm
      Crane,Holm,Elby
  checks:
  - file: out.csv
    has: ['Otter,Vess,Tarn']
    lacks: ['Puffin,Elby,Vess', 'Crane,Holm,Elby']
  - file: out.csv
    has: ['Gull,Elby,tarn', 'Otter,Vess,Tarn', 'Wren,Holm,TARN']
    lacks: ['Puffin,Elby,Vess', 'Crane,Holm,Elby']
  - file: out.csv
    has: ['Otter,Vess,Tarn']
    lacks: ['Heron,Tarn,Elby', 'Puffin,Elby,Vess', 'Seal,Vess,Tarnby', 'Pike,Tarn,Holm', 'Crane,Holm,Elby']
  - file: out.csv
    lines: ['boat,departure,arrival', 'Gull,Elby,tarn', 'Otter,Vess,Tarn', 'Wren,Holm,TARN']
  - {file: ferries.csv, unchanged: true}
- task: >-
    I need out.csv to hold the header of the table yarn.csv and only those rows where colour is blue. Upper or lower
    case makes no difference.
  files:
    yarn.csv: |
      colour,fibre,skeins
      grey,wool,6
      Blue,cotton,11
      light blue,wool,2
      blue,silk,5
      ochre,linen,8
      BLUE,wool,14
  checks:
  - file: out.csv
    has: ['blue,silk,5']
    lacks: ['grey,wool,6', 'ochre,linen,8']
  - file: out.csv
    has: ['Blue,cotton,11', 'blue,silk,5', 'BLUE,wool,14']
    lacks: ['grey,wool,6', 'ochre,linen,8']
  - file: out.csv
    has: ['blue,silk,5']
    lacks: ['grey,wool,6', 'light blue,wool,2', 'ochre,linen,8']
  - file: out.csv
    lines: ['colour,fibre,skeins', 'Blue,cotton,11', 'blue,silk,5', 'BLUE,wool,14']
  - {file: yarn.csv, unchanged: true}
- task: >-
    Filter the table badges.csv by its access column. Write the header and every row where that column equals valid,
    ignoring letter case, to out.csv.
  files:
    badges.csv: |
      badge,holder,access,gate
      71,Mira,valid,B
      72,Joss,invalid,A
      73,Teo,expired,B
      74,Runa,Valid,C
      75,Edda,Invalid,C
      76,Kofi,valid,A
      77,Nils,lost,A
      78,Suvi,VALID,B
  checks:
  - file: out.csv
    has: ['71,Mira,valid,B', '76,Kofi,valid,A']
    lacks: ['73,Teo,expired,B', '77,Nils,lost,A']
  - file: out.csv
    has: ['71,Mira,valid,B', '74,Runa,Valid,C', '76,Kofi,valid,A', '78,Suvi,VALID,B']
    lacks: ['73,Teo,expired,B', '77,Nils,lost,A']
  - file: out.csv
    has: ['71,Mira,valid,B', '76,Kofi,valid,A']
    lacks: ['72,Joss,invalid,A', '73,Teo,expired,B', '75,Edda,Invalid,C', '77,Nils,lost,A']
  - file: out.csv
    lines: ['badge,holder,access,gate', '71,Mira,valid,B', '74,Runa,Valid,C', '76,Kofi,valid,A', '78,Suvi,VALID,B']
  - {file: badges.csv, unchanged: true}
- task: >-
    Copy the header of lessons.csv to out.csv, followed by the rows whose subject is art, whatever the letter case.
  files:
    lessons.csv: |
      day,teacher,subject
      Mon,Okoro,music
      Mon,Hartley,maths
      Tue,Vance,Art
      Wed,Ibsen,earth science
      Thu,Pell,art
      Thu,Vance,art history
      Fri,Okoro,drama
  checks:
  - file: out.csv
    has: ['Thu,Pell,art']
    lacks: ['Mon,Okoro,music', 'Fri,Okoro,drama']
  - file: out.csv
    has: ['Tue,Vance,Art', 'Thu,Pell,art']
    lacks: ['Mon,Okoro,music', 'Fri,Okoro,drama']
  - file: out.csv
    has: ['Thu,Pell,art']
    lacks:
    - 'Mon,Okoro,music'
    - 'Mon,Hartley,maths'
    - 'Wed,Ibsen,earth science'
    - 'Thu,Vance,art history'
    - 'Fri,Okoro,drama'
  - file: out.csv
    lines: ['day,teacher,subject', 'Tue,Vance,Art', 'Thu,Pell,art']
  - {file: lessons.csv, unchanged: true}
