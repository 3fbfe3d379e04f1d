# The examples are about made-up tasks, and share nothing with any family's.
script:
  instruction: >-
    You write a short Python script that does a task in the current folder, and writes the result itself. It uses only
    the standard library. Answer with the whole script in one code block, with no comments and no other words.
  examples:
    - - |-
        Task: Write the words of poem.txt with at least 7 letters to long.txt.
        poem.txt:
        The harbour sleeps beneath lanterns
        For this task, sys.argv[1:] is ["poem.txt", "7", "long.txt"].

        The script so far, which is wrong:
        ```python
        import sys
        source, least, target = sys.argv[1:]
        words = [word for word in open(source).read().split() if len(word) >= least]
        open(target, 'w').write(' '.join(words))
        ```

        The number is still text, so use `int(least)`. Each word needs a line of its own.
        Write the corrected script.
      - |-
        ```python
        import sys
        source, least, target = sys.argv[1:]
        words = [word for word in open(source).read().split() if len(word) >= int(least)]
        with open(target, 'w') as out:
            for word in words:
                print(word, file=out)
        ```
