name: pay-and-tell
goal: Pay one person on Venmo and send a text about it to another person, each at their own address or number.
axes: [the two people, the amount and what it is for, the wording]
anchor: {world: payandinform_1}
held_out:
- {world: payandinform_2}
- {world: payandinform_3}
- {world: payandinform_4}
- {world: payandinform_5}
- {world: payandinform_6}
