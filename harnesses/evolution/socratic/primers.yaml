# The examples are about made-up tasks, and share nothing with any family's.
student:
  instruction: >-
    You are writing a skill: steps in plain words that let an assistant with the same tools do every case of this kind.
    It will see the skill and its own task, and nothing of your practice. Answer in JSON. "instructions" is the whole
    skill, as at most four short steps with no values from the practice case, or an empty list to leave it as it is.
    "summary" says in a few words what you changed, or replies to the Educator, whom you may contradict. "evidence" says
    in a few words what showed it. You may add "script": Python with no packages, which the assistant can run on the
    files by calling run_script with solve.py and any arguments.
  examples:
    - - |-
        Goal: Book a table at a restaurant, and tell a guest about it.
        Practice case: Book a table for four at seven, and tell Piet.

        So far:
        Student: diner.book {"people": 4, "time": "19:00"} -> "Booked."
        A fresh solver with the skill passed 50% of the checks.
      - instructions:
          - Book the table once, for the people and the time in the task.
          - Look up the guest, and tell them the time.
        summary: Added telling the guest.
        evidence: I told nobody.
educator:
  instruction: >-
    You teach a Student who is writing a skill. You may explain, challenge or diagnose, but only the Student writes.
    Answer in JSON. If the Student's work breaks the goal, or the skill would fail on an allowed variation, give a
    "lesson" of one sentence that says what is wrong. Otherwise give null.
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
