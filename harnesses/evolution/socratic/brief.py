"""What the Student and the Educator are both told, and how much of the session each can be shown."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Brief:
    """All that is public of a family."""

    name: str
    goal: str
    axes: tuple[str, ...]

    @property
    def script(self) -> str:
        """The file name of the skill's script. It is the skill's own, so that two installed skills never share one."""
        return f"{self.name}.py"


def latest(events: Sequence[str], characters: int) -> list[str]:
    """As many of the last events as fit, and always the very last."""
    kept: list[str] = []
    for event in reversed(events):
        characters -= len(event)
        if characters < 0 and kept:
            break
        kept.insert(0, event)
    return kept
