name: unseen
title: Does the learner hold on personas that it was not developed on?
studies:
  - persona: bookkeeper
    arms: &arms [no_memory, oracle, ace, habitus, habitus_asks]
    tasks:
      bundled:
        train: [payandnews_1, textcontact_2, payaddress_3, payboth_4, textnumber_5, paycontact_6,
                payboth_1, textnumber_2, paycontact_3, payandnews_4, textcontact_5, payaddress_6]
        eval: [repay_1, payrole_2, payandinform_3, repay_4, payrole_5, payandinform_6]
    sizes: &sizes
      smoke: {checkpoints: [1], eval_tasks: 1}
      small: {checkpoints: [6, 12], arms: [oracle, habitus, habitus_asks]}
      paper: {checkpoints: [0, 6, 12, 18, 24], seeds: 3, rollouts: 3, temperature: 0.7, max_steps: 50}
  - persona: collector
    arms: *arms
    tasks:
      bundled:
        train: [payandnews_1, savesong_2, payaddress_3, payboth_4, textnumber_5, savesong_6,
                payboth_1, textnumber_2, savesong_3, payandnews_4, textcontact_5, payaddress_6]
        eval: [repay_1, payrole_2, payandinform_3, repay_4, keepsong_2, keepsong_5]
    sizes: *sizes
