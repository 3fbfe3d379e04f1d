"""Harness² (Xu et al., 2026): propose, probe and compose a harness for one task, with no answer key."""
