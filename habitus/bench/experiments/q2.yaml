name: q2
title: "Q2: does more memory help?"
studies:
  # pool_L is L learner-written lines. scoped_150 is pool_150 with each line once, and only for the task's tools.
  - persona: q2
    arms: [pool_0, pool_1, pool_2, pool_3, pool_5, pool_10, pool_20, pool_60, pool_150, scoped_150]
    tasks:
      bundled:
        train: [payandnews_3, savesong_3, payboth_3, textcontact_3, paycontact_3, textnumber_3, payaddress_3]
        eval: [repay_3, keepsong_3, payrole_3, payandinform_3, tellboth_3, paybill_3,
               splitcost_3, fillplaylist_3, payandmail_3, todoandtext_3, newplaylist_3, songtip_3]
      official:
        train: [ccb4494_1, e3d6c94_2, 57c3486_1, 6171bbc_1, 29caf6f_3, 60d0b5b_2,
                ccb4494_2, e3d6c94_3, 57c3486_2, 6171bbc_2, 0d8a4ee_1, 37a8675_1]
        eval: [60d0b5b_1, 29caf6f_1, e3d6c94_1, 37a8675_2, 0d8a4ee_2, ccb4494_3,
               60d0b5b_3, 29caf6f_2, 6171bbc_3, 37a8675_3, 0d8a4ee_3, 57c3486_3]
    sizes:
      smoke: {pool_episodes: 2, eval_tasks: 1, arms: [pool_0, pool_3, pool_10, scoped_150]}
      small: {pool_episodes: 12, eval_tasks: 7}
      paper:  # the paper's grid alone; add ours to the same folder with --updater scoped_150
        arms: [pool_0, pool_1, pool_2, pool_3, pool_5, pool_10, pool_20, pool_60, pool_150]
        pool_seeds: 2
        pool_episodes: 32
        seeds: 3
        rollouts: 10
        temperature: 0.7
        max_steps: 50
