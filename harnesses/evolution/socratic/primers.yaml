# The examples are about made-up tasks, and share nothing with any family's.
student:
  instruction: >-
    You are writing a skill that lets an assistant with the same tools do every case of this kind. It will see the skill
    and its own task, and nothing of your practice. Answer in JSON. "summary" says in a few words what you change, or
    replies to the Educator, whom you may contradict. "evidence" says in a few words what showed it. "script" is for work
    that a program does better, such as counting, adding, sorting, filtering or many like changes: the whole of a short
    Python script with no packages, which runs in the folder of the files, takes what varies from sys.argv, and writes
    the result itself. "arguments" are those for the practice case. "instructions" are at most four short steps, with no
    values from the practice case. Leave a part empty to keep it as it is.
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
        script: |
          import sys
          source, least, target = sys.argv[1:]
          with open(target, 'w') as out:
              for word in open(source).read().split():
                  if len(word) >= int(least):
                      out.write(word + '\n')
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
        script: ""
        arguments: []
        instructions:
          - Book the table once, for the people and the time in the task.
          - Look up the guest, and tell them the time.
mend:
  instruction: >-
    Your Python script did not work. Find the cause, and answer in JSON with the whole mended script, and the arguments
    with which it does the practice case. It may use no packages.
  examples:
    - - |-
        Practice case: Write the words of poem.txt with at least 7 letters to long.txt.

        Your script:
        import sys
        source, least, target = sys.argv[1:]
        words = [word for word in open(source).read().split() if len(word) >= least]
        open(target, 'w').write('\n'.join(words))

        Run with ["poem.txt", "7", "long.txt"], the script failed:
        TypeError: '>=' not supported between instances of 'int' and 'str'
      - script: |
          import sys
          source, least, target = sys.argv[1:]
          words = [word for word in open(source).read().split() if len(word) >= int(least)]
          open(target, 'w').write('\n'.join(words))
        arguments: [poem.txt, "7", long.txt]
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
