"""Runs `habitus` as a user would."""

import contextlib
import io
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

from habitus.cli.main import main

PROGRAM = str(Path(sys.executable).with_name("habitus"))


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def habitus(*arguments, stdin=""):
    """In this process, which saves a second of imports. On a thread, which leaves the tests' event loop alone."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    with (
        patch.object(sys, "argv", ["habitus", *map(str, arguments)]),
        patch.object(sys, "stdin", io.StringIO(stdin)),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        ThreadPoolExecutor(1) as thread,
    ):
        exit = thread.submit(main).exception()
    if not isinstance(exit, SystemExit):
        raise exit
    return Ran(exit.code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def spawn(*arguments, **options):
    """In a process of its own."""
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([PROGRAM, *map(str, arguments)], text=True, **streams | options)


def finish(process):
    out, err = process.communicate(timeout=240)
    return Ran(process.returncode, out, err)
