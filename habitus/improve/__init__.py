"""Gives the self-improving methods their tasks, in fresh copies, and keeps the checks away from them."""
