name: q1
title: "Q1: which preferences need code?"
studies:
  - persona: q1_format_checksum
    arms: &arms [no_memory, stated, from_history, checker_rejects, harness_computes, enforced]
    feedback: corrective
    tasks:
      bundled: &bundled
        train: [payandnews_3, textcontact_3, payaddress_3, payboth_3, textnumber_3, paycontact_3]
        eval: [repay_3, payrole_3, payandinform_3, repay_4, payrole_5, payandinform_6, payrole_4]
      official:
        train: [60d0b5b_1, 29caf6f_1, 0d8a4ee_1, 37a8675_2, 530b157_1, 60d0b5b_3, 29caf6f_2, 0d8a4ee_2]
        eval: [530b157_2, 530b157_3, 60d0b5b_2, 29caf6f_3, 37a8675_1, 37a8675_3, 0d8a4ee_3]
    sizes:
      smoke: {checkpoints: 1, eval_tasks: 1}
      small: {checkpoints: 4}
      paper: {checkpoints: 8, seeds: 6, temperature: 0.7, max_steps: 50}

  - persona: q1_signoff_total
    arms: *arms
    feedback: corrective
    tasks:
      bundled: *bundled
      official:
        train: [0d8a4ee_3, 60d0b5b_1, 29caf6f_1, 37a8675_2, 60d0b5b_2, 29caf6f_3]
        eval: [0d8a4ee_1, 0d8a4ee_2, 29caf6f_2, 37a8675_1, 37a8675_3, 60d0b5b_3]
    sizes:
      smoke: {checkpoints: 1, eval_tasks: 1}
      small: {checkpoints: 4}
      paper: {checkpoints: 6, eval_tasks: 6, seeds: 3, temperature: 0.7, max_steps: 60}

  # Here a checkpoint counts rounds of the habit stream, which needs no model.
  - persona: q1_card
    arms: *arms
    tasks:
      bundled: *bundled
      official:
        eval: [37a8675_2, 37a8675_3, 530b157_2, 60d0b5b_1, 60d0b5b_2, 60d0b5b_3]
    sizes:
      smoke: {checkpoints: 20, eval_tasks: 1}
      small: {checkpoints: 20}
      paper: {checkpoints: [0, 20, 60, 120], eval_tasks: 6, seeds: 3, temperature: 0.7, max_steps: 30}
