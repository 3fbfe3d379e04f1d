name: ablations
title: Which parts of the learner earn its result?
studies:
  - persona: q3
    arms: [habitus, habitus_no_replay, habitus_no_repair, habitus_model_alone]
    tasks:
      bundled:
        train: [payandnews_1, textcontact_2, payaddress_3, payboth_4, textnumber_5, paycontact_6]
        eval: [repay_1, payrole_2, payandinform_3, repay_4, payrole_5, payandinform_6]
    sizes:
      smoke: {checkpoints: [1], eval_tasks: 1}
      small: {checkpoints: [6]}
      paper: {checkpoints: [6, 12], seeds: 3, rollouts: 3, temperature: 0.7, max_steps: 50}
