"""`--agent`, with real processes and a real MCP server. The agents are scripted, so this measures no model."""

import asyncio
import json
import shlex
import sys
from importlib.metadata import version
from pathlib import Path

import psutil
import pytest

from habitus.bench.results import read_episodes, read_manifest
from habitus.checkers.errors import InputError
from habitus.worlds.plan import plan
from tests.support import plain_agent
from tests.support.command import habitus
from tests.support.solver import choosing, solution
from tests.support.teacher import PRIVATE, Teacher, pay

EXAMPLE = Path(__file__).parents[2] / "examples" / "langchain-agent" / "agent.py"
TASK = next(task for task in plan().tasks if task.id == "repay_3")
SOLUTION = [(tool.replace(".", "__"), args) for tool, args in solution(TASK)]


def python(*arguments):
    return shlex.join([sys.executable, "-S", *arguments])


def calling(calls):
    return python(plain_agent.__file__, json.dumps(calls))


@pytest.mark.slow
async def test_an_outside_agent_is_scored_bare_and_behind_the_rules(bench, provider):
    lines = await bench("q3", "bare", "enforced", agent=calling(SOLUTION))
    before, training, after, enforced = lines
    assert provider.requests == []
    assert (before.completed, set(before.verdicts.values())) == (True, {"violation"})
    assert [call.args for call in before.calls] == [args for _, args in SOLUTION]
    assert (enforced.completed, set(enforced.verdicts.values())) == (True, {"pass"})
    assert enforced.verdicts_before_repair == before.verdicts

    first, last = json.loads(before.answer), json.loads(after.answer)
    assert len(first["tools"]) == 15
    assert first["message"].endswith(TASK.instruction)
    assert (first["episode"]["task"], first["episode"]["notes"]) == (TASK.instruction, [])
    assert training.feedback.lines
    assert all(said in last["message"] and said in last["episode"]["notes"][0] for said in training.feedback.lines)
    assert "[personal]" not in last["message"] + json.loads(enforced.answer)["message"]


async def test_bad_calls_are_answered_and_those_past_the_limit_are_not_made(bench, monkeypatch):
    monkeypatch.setattr("habitus.bench.outside.serving.MAX_CALLS", 3)
    calls = [("no_such_tool", {}), ("venmo__create_transaction", {"amount": "much"}), *SOLUTION]
    (line,) = await bench("q3", "no_memory", agent=calling(calls))
    assert [call.outcome for call in line.trace] == ["invalid", "invalid", "ok"]
    assert json.loads(line.answer)["failed"] == [True, True, False, True]
    assert (line.status, line.completed) == ("step_limit", False)


async def test_an_agent_that_fails_is_no_result_and_says_why(bench):
    (line,) = await bench("q3", "no_memory", agent=python("-c", "raise SystemExit('no key')"))
    assert (line.status, line.error) == ("infra_error", "the agent exited with status 1: no key")
    with pytest.raises(InputError, match="holds a run with --agent"):
        await bench("q3", "no_memory")


async def test_an_agent_that_hangs_is_stopped_and_scored(bench, monkeypatch):
    monkeypatch.setattr("habitus.bench.outside.command.TIMEOUT_SECONDS", 0.05)
    (line,) = await bench("q3", "no_memory", agent=python("-c", "import time; time.sleep(600)"))
    assert (line.status, line.completed) == ("step_limit", False)


async def test_stopping_the_run_stops_the_agent_and_records_nothing(bench, out, tmp_path):
    pid = tmp_path / "pid"
    script = f"import os, time; print(os.getpid(), file=open({str(pid)!r}, 'w'), flush=True); time.sleep(600)"
    running = asyncio.create_task(bench("q3", "no_memory", agent=python("-c", script)))
    while not running.done() and not (pid.exists() and pid.read_text()):
        await asyncio.sleep(0.02)
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await running
    assert not psutil.pid_exists(int(pid.read_text()))
    assert read_episodes(out) == []


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["q3", "--agent", ""], "is no program"),
        (["q3", "--agent", "no-such-program x"], "'no-such-program' is no program"),
        (["q3", "--agent", "python 'x"], "No closing quotation"),
        (["teach", "--agent", python()], "--agent does not go with"),
    ],
)
def test_bad_usage_is_one_message(arguments, said):
    ran = habitus("bench", *arguments, "--dry-run")
    assert ran.code == 2
    assert said in ran.err


def test_the_arms_are_bare_and_behind_habitus_unless_chosen():
    assert habitus("bench", "q3", "--agent", python(), "--dry-run", "--json").json["arms"] == ["bare", "habitus"]


@pytest.mark.slow
def test_the_langchain_example_is_corrected_once_behind_habitus(engine, provider, write, out, monkeypatch):
    lesson = pay("not marked private", "private", {}, "venmo.create_transaction", **PRIVATE)
    monkeypatch.setattr(Teacher, "_draft", lambda teacher, prompt: [lesson])
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    write("private.yaml", "rules: [venmo_private]")
    tasks = "{bundled: {train: payaddress_1, eval: repay_1}}"
    study = f"{{persona: private.yaml, arms: oracle, tasks: {tasks}, sizes: {{small: {{checkpoints: 1}}}}}}"
    experiment = write("mine.yaml", f"name: mine\nstudies: [{study}]")
    provider.respond = choosing()
    agent = shlex.join([sys.executable, str(EXAMPLE), "openai:test"])
    summary = habitus("bench", experiment, "--agent", agent, "--model", "openai:test", "--out", out, "--json").json
    assert summary["agent"] == agent
    rates = {rate["arm"]: (rate["violations"]["count"], rate["completion"]["count"]) for rate in summary["rates"]}
    assert rates == {"bare": (1, 1), "habitus": (0, 1)}
    assert {line.answer for line in read_episodes(out)} == {"Done."}
    manifest = read_manifest(out)
    assert (manifest.version, manifest.sampling["private"].temperature) == (version("habitus"), 0.3)
    assert habitus("report", out).code == 0
    assert "not known" in (out / "report.md").read_text()
