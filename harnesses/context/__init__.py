"""Harnesses that change what the model reads."""
