"""The official SDK's client, through `habitus proxy`."""

import os

import mcp

from tests.support.command import PROGRAM

MODES = ["legacy", "auto", "2026-07-28"]


def proxied(name, command, **options):
    arguments = ["proxy", "--name", name, "--", *map(str, command)]
    return mcp.Client(mcp.StdioServerParameters(command=PROGRAM, args=arguments, env=dict(os.environ)), **options)


def said(result):
    return " ".join(block.text for block in result.content)
