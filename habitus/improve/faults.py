"""Tells a try that cannot be right from what it did, with no knowledge of the right result."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from habitus.checkers.records import Call
from habitus.harnesses.evolution.attempts import Fault
from habitus.harnesses.folder import trees
from habitus.harnesses.folder.trees import Tree

_WRITING = ("files.write", "files.append", "files.edit")


def fault_in_folder(request: str, writes: Sequence[Call], before: Tree, after: Tree) -> Fault | None:
    if _destroyed_its_output(request, writes, before, after):
        return "destroyed its own output"
    return "did nothing" if before == after else None


def _destroyed_its_output(request: str, writes: Sequence[Call], before: Tree, after: Tree) -> bool:
    """Whether it wrote something, and nothing of that is left where it should be.

    If it wrote a file that the request names, it must have left one such file. Otherwise any file will do.
    """
    written = [str(call.args["path"]) for call in writes if call.tool in _WRITING and _has_content(call)]
    left = [new for _, new in trees.changes(before, after) if new and after[new].strip()]
    if any(_is_named(path, request) for path in written):
        return not any(_is_named(path, request) for path in left)
    return bool(written) and not left


def _has_content(call: Call) -> bool:
    return bool(str(call.args.get("content", call.args.get("new_string", ""))).strip())


def _is_named(path: str, request: str) -> bool:
    return PurePosixPath(path).name.casefold() in request.casefold()
