name: skills
title: Does a skill that was learned on one case help on others?
method: skill
families: [table-filter, log-messages, rename-dated, table-totals, log-counts, pay-and-tell, fill-playlist]
arms:
  no_skill: {schedule: no_skill}
  post_hoc: {schedule: post_hoc, early_stop: true}
  fixed_window: {schedule: fixed_window, early_stop: true}
  issue_guided: {schedule: issue_guided, early_stop: true}
  expert: {schedule: expert}
sizes:
  smoke: {families: 1, cases: 1, arms: [no_skill, issue_guided]}
  small: {max_steps: 8, arms: [no_skill, post_hoc, fixed_window, issue_guided]}
  paper: {seeds: 3, temperature: 0.7, max_steps: 50}
