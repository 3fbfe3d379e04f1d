name: unseen
title: Does the learner hold on personas that it was not developed on?
studies:
  - persona: bookkeeper
    arms: &arms [no_memory, oracle, ace, habitus, habitus_asks]
    tasks:
      bundled:
        train: [payandnews_3, textcontact_3, payaddress_3, payboth_3, textnumber_3, paycontact_3]
        eval: [repay_3, payrole_3, payandinform_3, splitcost_3, tellboth_3, paybill_3]
    sizes: &sizes
      smoke: {checkpoints: [1], eval_tasks: 1}
      small: {checkpoints: [6, 12], arms: [oracle, habitus, habitus_asks]}
      paper: {checkpoints: [0, 6, 12, 18, 24], seeds: 3, rollouts: 3, temperature: 0.7, max_steps: 50}
  - persona: collector
    arms: *arms
    tasks:
      bundled:
        train: [payandnews_4, savesong_4, payaddress_4, payboth_4, textnumber_4, textcontact_4]
        eval: [repay_4, payrole_4, payandinform_4, splitcost_4, tellboth_4, keepsong_4]
    sizes: *sizes
