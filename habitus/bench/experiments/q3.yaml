name: q3
title: "Q3: does self-evolving memory reach the oracle?"
studies:
  - persona: q3
    arms: [no_memory, oracle, enforced, ace, tepa, trace, reflexion, rewrite, corrective_rewrite, habitus, habitus_asks]
    tasks:
      bundled:
        train: [payandnews_3, textcontact_3, payaddress_3, payboth_3, textnumber_3, paycontact_3]
        eval: [repay_3, payrole_3, payandinform_3, splitcost_3, tellboth_3, paybill_3]
      official:
        train: [29caf6f_1, 60d0b5b_1, 530b157_1, 29caf6f_2, 60d0b5b_2, 530b157_2, 29caf6f_3, 60d0b5b_3, 530b157_3]
        eval: [0d8a4ee_1, 37a8675_1, 0d8a4ee_2, 37a8675_2, 0d8a4ee_3, 37a8675_3]
    sizes:
      smoke: {checkpoints: [0, 1], eval_tasks: 1}
      small: {checkpoints: [0, 6, 12]}
      paper:  # without our learner; add it to the same folder with --updater habitus --updater habitus_asks
        arms: [no_memory, oracle, enforced, ace, tepa, trace, reflexion, rewrite, corrective_rewrite]
        checkpoints: [0, 6, 12, 18, 24]
        seeds: 3
        rollouts: 3
        temperature: 0.7
        max_steps: 50
