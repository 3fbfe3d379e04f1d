name: skills
title: Does a skill that was learned on one case help on others?
method: skill
families: [table-filter, log-messages, rename-dated, table-totals, log-counts, pay-and-tell, fill-playlist]
arms:
  no_skill: {schedule: no_skill}
  fixed_window: {schedule: fixed_window}
  issue_guided: {schedule: issue_guided}
  expert: {schedule: expert}
  post_hoc: {schedule: post_hoc}
sizes:
  smoke: {families: 1, cases: 1, arms: [no_skill, issue_guided]}
  small: {max_steps: 8, arms: [no_skill, fixed_window, issue_guided]}
  paper: {seeds: 3, temperature: 0.7, max_steps: 50}
