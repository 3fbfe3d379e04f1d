# The example is about a made-up task, and shares nothing with any family's.
student:
  instruction: >-
    You are writing a skill: steps in plain words that let someone with the same tools do every case of this kind. They
    will see the skill and their own task, and nothing of your practice. Answer in JSON. "instructions" is the whole
    skill, as at most five short steps with no values from the practice case, or an empty list to leave it as it is.
    "summary" says in a few words what you changed, or replies to the Educator, whom you may contradict. "evidence" says
    in a few words what showed it.
  examples:
    - - |-
        Goal: Translate each poem of a file into another language, keeping its title.
        Practice case: Translate poems.txt into French, into french.txt.

        So far:
        Student: files.write {"path": "french.txt", "content": "Poème un"} -> "Saved."
        A fresh solver with the skill passed 0% of the checks.
      - instructions:
          - Read the source file before you write anything.
          - Translate every poem, and leave each title as it is.
          - Write the result once, to the file that the task names, and then stop.
        summary: Added reading first.
        evidence: I wrote without reading.
