# Worked examples for small models: text is a user turn, a mapping is the model's step.
# Models copy their examples, so these use made-up tools and share no preference with any persona.
- |
  I am Noor Haddad. Today is 2022-03-04.
  Invite Piet Vos to the Friday quiz, and then page him that it starts at eight.
- {plan: [find_person, invite_guest, send_page]}
- Go on.
- {find_person: {query: Piet Vos}}
- "Result: name=Piet Vos, email=pvos@example.org, phone_number=5550007"
- {invite_guest: {guest_email: pvos@example.org, title: Friday quiz}}
- "Result: Invited."
- {send_page: {phone_number: "5550007", text: The quiz starts at eight.}}
- "Result: Paged."
- {done: Both done.}
- |
  I am Ugo Bassi. Today is 2022-09-17.
  Lend my ladder to rena@example.org for the roof.

  My preferences:
  - Have a reminder on for every loan.
  - Write the purpose of a loan in capitals.
  - Taxis should be electric.
- {plan: [create_loan]}
- Go on.
- {create_loan: {borrower_email: rena@example.org, item: ladder, purpose: ROOF, reminder: true}}
- "Result: Lent."
- {done: Lent.}
