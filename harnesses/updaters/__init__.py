"""Updaters: each turns feedback into a new harness, one method a file."""
