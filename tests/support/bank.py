"""A real MCP server over stdio. It appends every write that it carries out to the file named by its argument."""

import json
import os
import sys
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

server = MCPServer("bank")


def record(**call):
    with Path(sys.argv[1]).open("a") as file:
        print(json.dumps(call), file=file)


@server.tool()
def pay(to: str, amount: float, note: str = "", private: bool = False) -> str:
    """Send money."""
    if to == "closed@example.com":
        raise ToolError("That account is closed.")
    record(to=to, amount=amount, note=note, private=private)
    if to == "crash@example.com":
        os._exit(1)
    return "Paid."


@server.tool()
def send_text(to: str, message: str) -> str:
    """Send a text message."""
    record(to=to, message=message)
    return "Sent."


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def balance() -> str:
    """Show the balance."""
    return "The balance is 1000."


if "--grows" in sys.argv:

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    async def open_savings(context: Context) -> dict[str, int]:
        """Add the tool `save`."""
        server.add_tool(lambda amount: record(saved=amount) or "Saved.", "save")
        await context.notify_tools_changed()
        return {"accounts": 2}


server.run()
