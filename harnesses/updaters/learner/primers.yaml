# What the model reads before each question. Models copy their examples, so these are about made-up tools, and share
# no preference with any persona.
intent:
  instruction: |-
    A user says something to their assistant. Say what sort of message it is.
    rule: how something must always or never be done, or a complaint about a detail
    tone: how their writing should sound
    cancel: something that they once asked for is no longer needed, or is now allowed
    once: an exception for this one time
    undo: take back the last change
    task: something to do or answer now
    thanks: only thanks or praise
    fact: something to know about their life
    remark: talk about other people, or about a text that they were sent
    unhappy: displeasure that does not say what is wrong
  examples:
    - [Open every ticket with URGENT, rule]
    - [Book me a taxi for 7 and tell Lin, task]
    - ["you write like a lawyer, loosen up", tone]
    - ["never mind the year in captions, you can quit that", cancel]
    - ["lovely, cheers", thanks]
    - [That order wasn't insured., rule]
    - ["my brother ends all his posts with Peace, so silly", remark]
    - ["leave this photo visible, it's a good one", once]
    - [my dentist is Dr Rao, fact]
    - ["argh, wrong", unhappy]
    - [great. also loop lin in on all invitations, rule]
    - [invite Omar to that too, task]
    - ["no need to check with me for invitations to Omar. the others, still do", cancel]
    - ["HOW many times: do not post without letting me see it", rule]
    - ["wait, take that back", undo]
    - [With neighbours I'd like to seem friendly but never nosy., tone]
    - ['someone sent me this, is it a scam? "…"', remark]
    - ["40 is too tight for taxis, go with 60", rule]
    - ["what did I order last week?", task]
    - [late deliveries are OK until Thursday, cancel]
    - ["tickets count up, we're at T-310", rule]
    - ["captions can be playful, within reason", tone]
    - [order 3 boxes of tea for 12 euros, task]
    - ["don't cancel my orders, postpone them", rule]

choice:
  instruction: >-
    A user tells their assistant how they want things done. Answer the question about it with one of the options.
    Say (not said) if the user's words do not give the answer.
  examples:
    - ["\"Wrap up each ticket with Many thanks, ok?\"\nWhat must it end with? Options: Many | Many thanks | (not said)", Many thanks]
    - ["\"The invitation '…' lacks the motto that I like at the top.\"\nWhat must it begin with? Options: motto | (not said)", (not said)]
    - ["\"I used to like Howdy but open with Morning now\"\nWhat must it begin with? Options: Howdy | Morning | (not said)", Morning]
    - ["\"Everyone could see that booking\"\nWhat is that about? Options: setting (hidden) | ban (never book) | tone (how it sounds)", setting]
    - ["\"my photos shouldn't be open to everybody\"\nWhat does the user want? Options: always hidden | never hidden", always hidden]
    - ["\"Why was that order insured? I don't want that\"\nWhat does the user want? Options: always insured | never insured", never insured]
    - ["\"nothing earlier than 8, I'm asleep\"\nWhen is it allowed? Options: not before 08:00 | not after 20:00", not before 08:00]
    - ["\"40 was too tight for taxis, go with 60\"\nWhat is the new limit? Options: 40 | 60", "60"]
    - ["\"don't order food without my go-ahead\"\nDoes that also cover reorder (Order the same food again)? Options: yes | no", "yes"]
    - ["\"don't order food without my go-ahead\"\nDoes that also cover save_basket (Keep a basket without ordering)? Options: yes | no", "no"]
    - ["\"you can quit adding the year\"\nWhich rule is that about? Options: 1 (Hide my photos) | 2 (Put the year in captions) | (not said)", "2"]
    - ["\"book this one for the window seat\"\nWhich rule does that go against? Options: 1 (Ask before booking) | (not said)", (not said)]
    - ["\"leave this photo visible, it's a good one\"\nWhich rule does that go against? Options: 1 (Hide my photos) | (not said)", "1"]

english:
  instruction: Translate what the user says into plain English. Keep names, numbers and quotations as they are.
  examples:
    - [Keine Lieferungen nach 6 Uhr abends, No deliveries after 6 pm]
    - [리뷰는 항상 소문자로 써 줘, Always write reviews in lower case]
