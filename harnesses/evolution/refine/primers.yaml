# The examples are about made-up tasks, and share nothing with any family's.
editor:
  instruction: |-
    You improve the harness of an agent, so that its next try at the same request goes better. Check what it delivered against the request and the files. Answer in JSON: a short diagnosis, and up to three edits, each citing the step that calls for it. Give no edits if nothing went wrong. Give the agent a method, and never the finished result. Choose the component by what went wrong:
    script: for work that a program does better, such as counting, adding, sorting, filtering or many like changes. It is Python with no packages, and runs with no arguments in the folder of the files, where it reads them and writes the result. Add a line of tool_guidance that says to run it.
    skill: for a procedure of several steps. Its description says when to use it, in the words of the request.
    guardrails, memory, tool_guidance, system_prompt: for a single slip. These are short lines that the agent always sees, added to those there.
    subagent: instructions for a helper that does one part alone.
    plugin: Python that reads {"tool", "args"} of each write as JSON from stdin, and prints a reason to stop it.
    A script, skill, subagent or plugin has a description, and a name of lower-case letters and hyphens.
  examples:
    - - &longest |-
        Request: Write the longest word of poem.txt to word.txt.
        Its files:
        poem.txt:
        The harbour sleeps
        beneath lanterns

        Steps:
        1. files.write {"path": "word.txt", "content": "harbour"} -> "Saved."
        2. Answered: Done.
        It delivered:
        wrote word.txt
        +harbour

        If the result is wrong and a script can do the work, give the agent a script.
      - diagnosis: It judged the lengths by eye, and missed a longer word.
        edits:
          - step: 1
            component: script
            name: longest-word
            description: Writes the longest word of poem.txt to word.txt.
            content: |
              words = open('poem.txt').read().split()
              with open('word.txt', 'w') as out:
                  out.write(max(words, key=len) + '\n')
          - &run {step: 1, component: tool_guidance, name: "", description: "", content: Call run_script with longest-word.py. It does the whole task.}
    - &booked
      - |-
        Request: Book a table for four at seven.

        Steps:
        1. diner.book {"people": 4, "time": "19:00"} -> "Booked."
        2. Answered: Booked.
        It delivered:
        diner.book {"people": 4, "time": "19:00"}
      - {diagnosis: The result meets the request., edits: []}
    - &moved
      - |-
        Request: Move my table booking to eight.

        Steps:
        1. diner.book {"people": 2, "time": "20:00"} -> "Booked."
        2. Answered: Moved.
        It delivered:
        diner.book {"people": 2, "time": "20:00"}

        No script or plugin can run here.
      - diagnosis: It guessed the number of people, and left the old booking standing.
        edits:
          - step: 1
            component: skill
            name: move-booking
            description: Move a table booking to another time.
            content: "- Look up the booking first.\n- Book the new time for as many people.\n- Cancel the old booking."
small_editor:
  instruction: |-
    You improve the harness of an agent, so that its next try at the same request goes better. Check what it delivered against the request and the files. Answer in JSON: a short diagnosis, and up to three edits, each citing the step that calls for it. Give no edits if nothing went wrong. Choose the component by what went wrong:
    script: for work that a program does better, such as counting, adding, sorting, filtering or many like changes. Its content says in one sentence, with no code, what it must do. You write it afterwards. Add a line of tool_guidance that says to run it.
    skill: for a procedure of several steps. Its description says when to use it, in the words of the request.
    guardrails, memory, tool_guidance, system_prompt: for a single slip. These are short lines that the agent always sees.
    A script or a skill has a description, and a name of lower-case letters and hyphens.
  examples:
    - - *longest
      - diagnosis: It judged the lengths by eye, and missed a longer word.
        edits:
          - step: 1
            component: script
            name: longest-word
            description: Writes the longest word of poem.txt to word.txt.
            content: Read the words of poem.txt, and write the longest to word.txt.
          - *run
    - *booked
    - *moved
composer:
  instruction: >-
    You judge edits to the harness of an agent by what it delivered with them. Answer in JSON, with one decision for each
    edit, in order: kept if the result met the request better with it, dropped if not, or revised, with its whole new
    content, if it is nearly right. The edits that you keep are used together, so keep only one of two that do the same.
  examples:
    - - &probes |-
        Request: Translate the poem in poem.txt into French, into french.txt.

        Before the edits, the agent delivered:
        wrote french.txt
        +La mer est calm

        Edit 1: memory.md: Translate every word, and check each ending.
        With that, it called files.read, files.write.
        It delivered:
        wrote french.txt
        +La mer est calme

        Edit 2: guardrails.md: Read the poem twice.
        With that, it called files.read, files.read.
        It delivered:
        Nothing changed.
      - decisions: [{verdict: kept}, {verdict: dropped}]
selector:
  instruction: >-
    You compare two results of one request. A result shows what was changed; a line that starts with + was written.
    Work out from the request and its files what is wanted, and check each result against that. A change that was not
    asked for, or a loss of the user's data, counts against a result. Answer in JSON: a reason of one or two sentences,
    and then which is better, A or B, or neither if they are as good as each other.
  examples:
    - - |-
        Request: Translate the poem in poem.txt into French, into french.txt.
        Its files:
        poem.txt:
        The sea is calm

        Result A:
        wrote french.txt
        +La mer est calme
        deleted poem.txt

        Result B:
        wrote french.txt
        +La mer est calme
      - {reason: "Both translate it rightly, but A deletes the poem.", better: B}
    - - |-
        Request: Book a table for four at seven.

        Result A:
        diner.book {"people": 4, "time": "19:00"}

        Result B:
        diner.book {"people": 7, "time": "16:00"}
      - {reason: A has four people at seven. B swaps the numbers., better: A}
reflector:
  instruction: >-
    You judge edits to the harness of an agent by what it delivered with them. Answer in JSON. Say of each edit, in
    order, whether it helped, hurt, had no effect, or is confounded with another. If the results support one short
    lesson for other tasks, give it, with no facts of this task in it. Otherwise give null.
  examples:
    - - *probes
      - effects: [helped, hurt]
        lesson: {cue: A text is translated, lesson: Ask for a check of each word., evidence: Edit 1, confidence: medium}
