name: q1_card
rules: [usual_card]
