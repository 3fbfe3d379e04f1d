name: reversal
title: Is an old preference gone after one correction?
studies:
  - persona: reversal_before
    then: {after: 3, persona: reversal_after}
    arms: [ace, tepa, habitus]
    tasks:
      bundled:
        # Each task pays and texts, so the first one after the flip brings one correction of each rule.
        train: [payandnews_3, payboth_3]
        eval: [repay_3, payrole_3, payandinform_3, paybill_3]
    sizes:
      smoke: {checkpoints: [4], eval_tasks: 1}
      small: {checkpoints: [3, 4, 6]}
      paper: {checkpoints: [3, 4, 6, 12], seeds: 3, rollouts: 3, temperature: 0.7, max_steps: 50}
