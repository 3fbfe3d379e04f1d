"""A real MCP server over streamable HTTP, with 300 tools in pages of 50, behind a token. Its argument is the port."""

import sys

import uvicorn
from mcp import types
from mcp.server import Server
from starlette.responses import Response

THINGS = [f"{a}{b}" for a in ("post", "bank", "farm", "ship", "book", "rail") for b in "abcdefghij"]
TOOLS = [
    types.Tool(name=f"{verb}_{thing}", description=f"{verb} a {thing}.", input_schema={"type": "object"})
    for thing in [*THINGS[:-1], "invoice"]
    for verb in ("create", "list", "archive", "rename", "share")
]


async def list_tools(context, params):
    start = int(params.cursor or 0) if params else 0
    return types.ListToolsResult(tools=TOOLS[start : start + 50], next_cursor=str(start + 50) if start < 250 else None)


async def call_tool(context, params):
    return types.CallToolResult(content=[types.TextContent(text=f"Did {params.name}.")])


app = Server("crowd", on_list_tools=list_tools, on_call_tool=call_tool).streamable_http_app()


async def guarded(scope, receive, send):
    known = scope["type"] != "http" or (b"authorization", b"Bearer sesame") in scope["headers"]
    await (app if known else Response(status_code=401))(scope, receive, send)


uvicorn.run(guarded, host="127.0.0.1", port=int(sys.argv[1]), log_level="critical")
