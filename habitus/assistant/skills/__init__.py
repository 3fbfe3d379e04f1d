"""Offers to keep, as a skill, how a task was put right."""
