"""Calls through `habitus proxy` under ten rules, beside the same calls straight to a server made with the SDK."""

import sys
from functools import partial
from pathlib import Path

import mcp

from benchmarks.measuring import Figure, compare, rules
from habitus.checkers.records import Args
from habitus.memory_store.store import open_store

CALLS = 30
SERVER = """
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("bank")

@server.tool()
def pay(to: str, amount: float, note: str = "", private: bool = False) -> str:
    return "Paid."

@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def balance() -> str:
    return "1000"

server.run()
"""


async def measure(folder: Path) -> list[Figure]:
    with open_store(folder) as store:
        store.rules.save(rules(10, 10), "import", "")

    def client(*arguments: str) -> mcp.Client:
        server = mcp.StdioServerParameters(command=sys.executable, args=[*arguments], env={"HABITUS_HOME": str(folder)})
        return mcp.Client(server, mode="legacy")

    async def calls(client: mcp.Client, tool: str, args: Args) -> None:
        for _ in range(CALLS):
            assert not (await client.call_tool(tool, args)).is_error

    kinds: dict[str, tuple[str, Args]] = {"read": ("balance", {}), "write": ("pay", {"to": "leo", "amount": 1})}
    through = ("-m", "habitus", "proxy", "--name", "bank", "--", sys.executable)
    async with client(*through, "-c", SERVER) as proxied, client("-c", SERVER) as direct:
        return [
            Figure(
                f"A {kind} through the proxy",
                *await compare(partial(calls, proxied, *call), partial(calls, direct, *call), 9, CALLS),
            )
            for kind, call in kinds.items()
        ]
