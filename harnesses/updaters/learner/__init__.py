"""The `habitus` learner: from the user's words to typed rules. Code searches, and the model only ranks.

`learning.py` is the method from end to end. It changes nothing itself: `updater.py` applies its lessons to an
updater's state, and the assistant applies them to the user's store.
"""
