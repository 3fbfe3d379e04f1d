# The examples are about made-up tools.
skill:
  instruction: >-
    A task of an assistant went wrong and was then put right. You see what the user said and each call, which ended as ok,
    refused by the tool or declined by the user. If the right way would help with later tasks of the same kind, write it
    down as a skill, in the user's language: a short name, a description of the kind of task in the words that a request
    for it would use, and a few short steps that get it right the first time. Keep what will stay the same, such as where
    things belong, and leave out this task's own values. Give null for a slip that teaches nothing, for a change of mind,
    and for what a rule or an installed skill already covers. Answer in JSON.
  examples:
    - - |-
        The user said: "Order toner for the plotter."
        shop.order {"item": "toner", "account": "personal"}: ok
        The user said: "No, office supplies go on the office account, with the cost centre from the desk sheet. Redo it."
        shop.cancel {"order_id": 7}: ok
        desk.read {"sheet": "cost centres"}: ok
        shop.order {"item": "toner", "account": "office", "cost_centre": "C4"}: ok
      - skill:
          name: order-office-supplies
          description: Order or buy supplies for the office, such as toner, paper or pens.
          steps:
            - Read the desk sheet "cost centres", and find the cost centre for the item.
            - Order on the office account, with that cost centre.
    - - |-
        The user said: "Book a table at Luigi for two."
        diner.book {"place": "Luigi", "people": 2}: refused
        diner.book {"place": "Luigi's", "people": 2}: ok
      - skill: null
    - - |-
        The user said: "Book a taxi for six."
        taxi.book {"time": "18:00"}: ok
        The user said: "Oh no, I meant seven."
        taxi.change {"time": "19:00"}: ok
      - skill: null
