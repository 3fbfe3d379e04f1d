"""Calls, episodes, feedback and the rule language. Pure: no I/O and no model."""
