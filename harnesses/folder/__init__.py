"""A harness as a folder: always-on text, skills, scripts, subagents and plugins."""
