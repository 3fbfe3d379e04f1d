name: quick
title: Five preferences, unknown, stated and enforced
studies:
  - persona: q3
    arms: [no_memory, stated, enforced]
    tasks:
      bundled:
        train: [payandnews_3, textcontact_3, payaddress_3, payboth_3, textnumber_3, paycontact_3]
        eval: [repay_1, payrole_2, payandinform_3, paybill_4, repay_4, payrole_5,
               payandinform_6, paybill_1, repay_5, payrole_1, payandinform_2, paybill_3]
      official:
        train: [29caf6f_1, 60d0b5b_1, 530b157_1, 29caf6f_2, 60d0b5b_2, 530b157_2]
        eval: [0d8a4ee_1, 37a8675_1, 0d8a4ee_2, 37a8675_2, 0d8a4ee_3, 37a8675_3]
    sizes:
      smoke: {checkpoints: 2, eval_tasks: 2}
      small: {checkpoints: 6}
      paper: {checkpoints: 6, seeds: 3, rollouts: 3, temperature: 0.7, max_steps: 50}
