"""What the pipeline needs of a source of tools."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from habitus.checkers.records import Args, ToolSpec


@dataclass(frozen=True)
class Result:
    text: str
    refused: bool = False
    """The tool said for certain that it did nothing."""


class Toolset(Protocol):
    @property
    def tools(self) -> Sequence[ToolSpec]: ...

    async def call(self, tool: str, args: Args) -> Result:
        """Raises if no answer came, in which case nobody knows whether the call ran."""
