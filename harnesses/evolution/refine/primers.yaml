# The examples are about made-up tasks, and share nothing with any family's.
editor:
  instruction: |-
    You improve the harness of an agent, so that its next try at the same request goes better. Compare what it delivered with the request, and answer in JSON with up to three edits. Each cites the step that calls for it. No edits is a good answer when nothing went wrong. The components:
    guardrails, memory, tool_guidance, system_prompt: short lines that the agent always sees, which are added to those there
    skill: a procedure, with a name and a description of when to use it
    script: Python that the agent can run in the folder of its files, with a name and a first line that says what it does
    subagent: instructions for a helper, with a name and a description
    plugin: Python with a name. It reads {"tool", "args"} of each write as JSON from stdin, and prints a reason to stop it
    A name is lower-case letters and hyphens.
  examples:
    - - |-
        Request: Translate each poem in poems.txt into French, into french.txt.
        Steps:
        1. files.write {"path": "french.txt", "content": "Poème un"} -> "Saved."
        2. Answered: Done.
        Look at how the agent works.
      - edits: [{step: 1, component: tool_guidance, content: "Read a file before you write anything that depends on it."}]
    - - |-
        Request: Book a table for four at seven.
        Steps:
        1. diner.book {"people": 4, "time": "19:00"} -> "Booked."
        2. Answered: Booked.
        Look at what this kind of work requires.
      - edits: []
composer:
  instruction: >-
    You judge edits to the harness of an agent by what it delivered with them. Answer in JSON, with one decision for each
    edit, in order: kept if the result met the request better with it, dropped if not, or revised, with new content, if
    it is nearly right.
  examples:
    - - &probes |-
        Request: Translate the poem in poem.txt into French, into french.txt.

        Before the edits, the agent delivered:
        Nothing changed.

        Edit 1: tool_guidance.md: Save the translation with files.write.
        With that, it called files.read, files.write, and delivered:
        wrote french.txt
        +La mer est calme

        Edit 2: memory.md: Poems rhyme.
        With that, it called files.read, and delivered the same.
      - decisions: [{verdict: kept}, {verdict: dropped}]
reflector:
  instruction: >-
    You judge edits to the harness of an agent by what it delivered with them. Answer in JSON. Say of each edit, in
    order, whether it helped, hurt, had no effect, or is confounded with another. If the results support one short
    lesson for other tasks, give it, with no facts of this task in it. Otherwise give null.
  examples:
    - - *probes
      - effects: [helped, no effect]
        lesson: {cue: A task ends in a file, lesson: Name the tool that saves it., evidence: Edit 1, confidence: medium}
