name: ablations
title: Which parts of the learner earn its result?
studies:
  - persona: q3
    arms: [habitus, habitus_no_replay, habitus_no_repair, habitus_model_alone]
    tasks:
      bundled:
        train: [payandnews_3, textcontact_3, payaddress_3, payboth_3, textnumber_3, paycontact_3]
        eval: [repay_3, payrole_3, payandinform_3, splitcost_3, tellboth_3, paybill_3]
    sizes:
      smoke: {checkpoints: [1], eval_tasks: 1}
      small: {checkpoints: [6]}
      paper: {checkpoints: [6, 12], seeds: 3, rollouts: 3, temperature: 0.7, max_steps: 50}
