"""Harness² and Socratic Skill Learning under `habitus bench`."""
