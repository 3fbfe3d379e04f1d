# No learner was tuned on these personas. The steering was mended with these tasks in view, so their completion is a
# development figure. Develop on the tasks of the users 3 to 6.
name: headline
title: Which method keeps to preferences that it was not developed on?
studies:
  - persona: mara
    arms: &arms [no_memory, oracle, ace, tepa, trace, reflexion, corrective_rewrite, habitus, habitus_asks]
    tasks:
      bundled:
        train: [payandnews_1, mailcontact_1, writenote_1, addtodo_1,
                makeplaylist_1, payboth_1, mailandnote_1, playlistandtodo_1]
        eval: [repay_1, passcode_1, todoandtext_1, splitcost_1, notebill_1, newplaylist_1,
               tellboth_1, payandmail_1, noteandtodo_1, paybill_1, mailrole_1, songtip_1]
    sizes: &sizes
      smoke: {checkpoints: 1, eval_tasks: 1}
      small: {checkpoints: 8}
      paper: {checkpoints: [0, 8, 16, 24], seeds: 3, rollouts: 3, temperature: 0.7, max_steps: 50}

  - persona: ivo
    arms: *arms
    tasks:
      bundled:
        train: [payandnews_2, mailcontact_2, writenote_2, addtodo_2,
                makeplaylist_2, payboth_2, mailandnote_2, playlistandtodo_2]
        eval: [repay_2, passcode_2, todoandtext_2, splitcost_2, notebill_2, newplaylist_2,
               tellboth_2, payandmail_2, noteandtodo_2, paybill_2, mailrole_2, songtip_2]
    sizes: *sizes
