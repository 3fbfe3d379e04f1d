"""Connects the tools that a command works with."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from habitus.agent.tools.mcp import connect
from habitus.agent.tools.toolset import Toolset
from habitus.files import read_servers


@asynccontextmanager
async def open_tools(mcp: Path | None) -> AsyncIterator[Toolset]:
    async with connect(read_servers(mcp)) as toolset:
        yield toolset
