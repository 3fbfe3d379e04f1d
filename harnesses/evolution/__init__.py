"""Harnesses that improve themselves: Harness² (`refine/`) and Socratic Skill Learning (`socratic/`)."""
