"""The closed vocabulary of conditions. Defining a subclass of `Condition` with a `key` adds it."""

from habitus.checkers.conditions import general, history, ranges, succession, text
from habitus.checkers.conditions.base import Condition, Conditions, Site, Stage

__all__ = ["Condition", "Conditions", "Site", "Stage", "general", "history", "ranges", "succession", "text"]
