name: harness2
title: Does a harness that edits itself beat plain tries?
method: refine
families: [table-filter, log-messages, rename-dated, table-totals, log-counts, pay-and-tell, fill-playlist]
arms:
  base: {recursion: none}
  # These two have up to four tries each, and the same selector.
  best_of_n: {recursion: best_of_n, k: 1}
  one_step: {k: 1}
  # These have up to eight.
  best_of_8: {recursion: best_of_n, k: 2}
  parallel: {recursion: parallel, k: 2}
  sequential: {recursion: sequential, k: 2}
  # The paper's ablations, of one step.
  no_library: {k: 1, library: false}
  unscoped: {k: 1, scoped: false}
  no_composer: {k: 1, composer: false}
sizes:
  smoke: {families: 1, cases: 1, arms: [base, one_step]}
  small: {cases: 2, max_steps: 8, arms: [base, best_of_n, one_step]}
  paper: {seeds: 3, temperature: 0.7, max_steps: 50}
