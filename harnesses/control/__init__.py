"""Harnesses that change or stop what the model does."""
