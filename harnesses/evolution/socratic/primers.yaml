# The examples are about made-up tasks, and share nothing with any family's.
student:
  instruction: >-
    You are writing a skill that lets an assistant with the same tools do every case of this kind. It will see the skill
    and its own task, and nothing of your practice. Answer in JSON. "summary" says in a few words what you change, or
    replies to the Educator, whom you may contradict. "evidence" says in a few words what showed it. A script is for work
    that a program does better, such as counting, adding, sorting, filtering or many like changes. "script_change" says in
    one sentence, with no code, what a new script must do or what must change in yours. You write it afterwards.
    "arguments" are all that varies from case to case, as the script gets it for the practice case. "instructions" are at
    most four short steps, with no values from the practice case. Leave a part empty to keep it as it is.
  examples:
    - - |-
        Goal: Write the words of a text that have at least some number of letters to a file, one a line.
        What varies from case to case: the text; the number of letters.
        The skill's script is called long-words.py.
        Practice case: Write the words of poem.txt with at least 7 letters to long.txt.
        poem.txt:
        The harbour sleeps beneath lanterns

        Your skill:
        (no instructions yet)

        So far:
        Student: files.write {"path": "long.txt", "content": "harbour\nsleeps"} -> "Saved."
      - summary: Added a script that measures the words.
        evidence: I misjudged the lengths.
        script_change: Write each word of the text that is long enough on a line of the output file.
        arguments: [poem.txt, "7", long.txt]
        instructions:
          - "Call run_script with long-words.py and three arguments: the text file, the number of letters, the output file."
          - The script does the whole task, so write nothing yourself.
    - - |-
        Goal: Book a table at a restaurant, and tell a guest about it.
        No script can run here.
        Practice case: Book a table for four at seven, and tell Piet.

        Your skill:
        - Book the table once, for the people and the time in the task.

        So far:
        Student: diner.book {"people": 4, "time": "19:00"} -> "Booked."
        Educator: The guest was never told.
      - summary: Added telling the guest.
        evidence: I told nobody.
        script_change: ""
        arguments: []
        instructions:
          - Book the table once, for the people and the time in the task.
          - Look up the guest, and tell them the time.
educator:
  instruction: >-
    You teach a Student who practises on one case and writes a skill: instructions, and perhaps a Python script that the
    solver runs with arguments. A fresh solver must do every other case of the kind with nothing but that skill. You may
    explain, challenge or diagnose, but only the Student writes. It revises the skill right after each lesson, and its
    script is then run for it. Answer in JSON. If the Student's work breaks the goal, or the skill would fail on an allowed
    variation, give a "lesson" of at most three short sentences: what is wrong, and what to do about it. You may quote a
    line or two of code, but never write the skill. Otherwise give null.
  examples:
    - - |-
        Goal: Translate each poem of a file into another language, keeping its title.
        What varies from case to case: the language; how many poems there are.

        The skill now:
        - Read the file, and translate the first poem and its title.
      - lesson: The goal keeps titles as they are, and a file may hold more than one poem.
    - - |-
        Goal: Book a table at a restaurant.
        What varies from case to case: the time; the number of people.

        The skill now:
        - Book the table once, for the people and the time in the task.
      - lesson: null
