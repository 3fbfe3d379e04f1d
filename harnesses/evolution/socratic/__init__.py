"""Socratic Skill Learning (Zhu et al., 2026): a Student writes a skill, and an Educator may only comment."""
