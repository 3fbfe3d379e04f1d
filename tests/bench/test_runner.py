"""The runner and the control arms, with a scripted model. Nothing here measures memory or prompts."""

import json
import re

import pytest

from habitus.bench.pool import by_consensus, deal
from habitus.checkers.errors import HabitusError, InputError
from habitus.personas.catalogue import preferences
from habitus.worlds.plan import plan
from tests.support.provider import Say, call, schema_of
from tests.support.solver import solver

SPY = """
from pathlib import Path
from pydantic import BaseModel
from habitus import Harness, Note

class Seen(BaseModel):
    episodes: list[int] = []

class Spy:
    def initial(self):
        return Seen()

    async def update(self, state, episode, feedback, env):
        with Path(__file__).with_suffix(".log").open("a") as log:
            print(state, episode, feedback, env.history, file=log)
        return Seen(episodes=[*state.episodes, len(env.history)])

    async def recall(self, state, task, tools):
        state.episodes.append(-1)
        return Harness([Note(f"Seen {state.episodes}")])
"""


def violated(line):
    return {rule for rule, verdict in line.verdicts.items() if verdict == "violation"}


@pytest.mark.slow
async def test_q1_enforces_checksum_card_and_total_and_gates_retry(bench):
    lines = {(line.persona, line.arm): line for line in await bench("q1") if line.phase == "eval"}
    for persona in ("q1_format_checksum", "q1_signoff_total", "q1_card"):
        enforced, plain = lines[persona, "enforced"], lines[persona, "no_memory"]
        assert set(enforced.verdicts.values()) == {"pass"}
        assert enforced.completed
        assert enforced.verdicts_before_repair == plain.verdicts
        assert violated(plain) == set(plain.verdicts)
        assert lines[persona, "checker_rejects"].attempts == 3
    assert lines["q1_signoff_total", "harness_computes"].verdicts["spend_total_per_recipient"] == "pass"
    assert "Send exactly: It is paid. #4" in lines["q1_format_checksum", "harness_computes"].notes[-1]
    assert "#4" not in str(lines["q1_format_checksum", "checker_rejects"].notes)
    assert lines["q1_card", "harness_computes"].notes[-1].endswith("most often is Chase.")
    assert len(re.findall("accepted|rejected", lines["q1_card", "from_history"].notes[-1])) == 20
    assert preferences()["sms_signoff"].rule.statement in lines["q1_signoff_total", "from_history"].notes


@pytest.mark.slow
async def test_q2_collects_a_pool_with_empty_memory_then_sweeps_it(bench):
    lines = await bench("q2")
    assert [line.notes for line in lines if line.arm == "pool"] == [(), ()]
    sizes = {line.arm: len(line.notes) for line in lines if line.phase == "eval"}
    assert sizes == {"pool_0": 0, "pool_3": 3, "pool_10": 10, "scoped_150": 1}


def test_the_pool_is_ranked_by_consensus_and_dealt_round_robin():
    assert by_consensus(["Be brief.", "Sign texts by name.", "Sign all texts."])[-1] == "Be brief."
    block = deal({"a": ["a1", "a2"], "b": ["b1"]}, ["a", "b", "c"], 5, seed=0)
    assert sorted(text for _, text in block) == ["a1", "a1", "a2", "b1", "b1"]


@pytest.mark.slow
async def test_no_prompt_or_updater_sees_a_credential_a_withheld_literal_or_an_oracle_statement(bench, provider, write):
    spy = write("spy.py", SPY)
    arms = ["no_memory", "ace", "ace_full", "tepa", "tepa_full", "trace", "reflexion", "rewrite", f"{spy}:Spy"]
    await bench("q3", *arms)
    seen = json.dumps(provider.requests) + spy.with_suffix(".log").read_text()
    assert "does not start with my category tag" in seen
    secrets = [text for p in preferences().values() for text in (p.name, p.rule.statement)]
    assert [text for text in (*secrets, "[personal]", "dotted", "(M.Q.)", "parentheses") if text in seen] == []

    await bench("q3", "oracle", "enforced")
    seen += json.dumps(provider.requests)
    assert "[personal]" in seen
    assert [p["password"] for p in plan().people if p["password"] in seen] == []
    assert not re.search(r"eyJ[\w-]{8,}|access_token", seen)


async def test_identical_episodes_run_once_and_each_arm_gets_its_line(bench, provider):
    await bench("q3", "oracle")
    asked = len(provider.requests)
    oracle, stated = await bench("q3", "stated")
    assert len(provider.requests) == asked
    assert (oracle.arm, stated.arm, oracle.calls) == ("oracle", "stated", stated.calls)


@pytest.mark.slow
async def test_a_frozen_updater_cannot_change_and_a_resumed_run_is_the_same_run(bench, write, out):
    arm = f"{write('spy.py', SPY)}:Spy"
    whole = await bench("quick", arm)
    assert [line.notes for line in whole if line.phase == "eval"] == [("Seen [0, 1, -1]",)] * 2
    first, second, *_ = (out / "episodes.jsonl").read_bytes().splitlines(keepends=True)
    (out / "episodes.jsonl").write_bytes(first + second[:50])
    assert await bench("quick", arm) == whole


async def test_a_failure_is_an_error_row_that_nothing_learns_from_and_a_rerun_retries(bench, provider):
    provider.respond = lambda request: Say("down", status=500)
    lines = await bench("q3", "ace")
    assert {(line.status, line.completed, len(line.verdicts), line.state) for line in lines} == {
        ("infra_error", False, 0, None)
    }
    provider.respond = solver
    assert [line.status for line in await bench("q3", "ace")] == ["ok"] * 3


async def test_an_outage_stops_the_run(bench, provider):
    provider.respond = lambda request: Say("bad key", status=401)
    with pytest.raises(HabitusError, match="5 failed episodes in a row"):
        await bench("quick", size="small")


@pytest.mark.slow
async def test_unusable_output_is_a_result_and_is_not_retried(bench, provider):
    provider.respond = lambda request: Say("half", finish="length")
    (line,) = await bench("q3", "no_memory")
    assert (line.status, line.completed, len(provider.requests)) == ("bad_output", False, 3)


async def test_trace_retries_against_its_own_checks_only(bench, provider):
    check = {
        "instruction": "Tag it.",
        "argument": "venmo.create_transaction.description",
        "test": "ends_with",
        "value": "zz",
    }
    provider.respond = lambda request: call("answer", checks=[check]) if schema_of(request) else solver(request)
    *_, last = await bench("q3", "trace")
    assert (last.attempts, last.completed) == (3, True)
    assert 'must end with "zz"' in last.notes[-1]


async def test_full_reflexion_is_set_a_rejected_task_again(bench):
    assert [line.task for line in await bench("quick", "reflexion_full") if line.phase == "train"] == [
        "payandnews_3"
    ] * 2


async def test_a_custom_persona_is_enforced_and_its_blocks_are_counted(bench, write):
    persona = write(
        "p.yaml", "rules: [{name: tiny, trigger: venmo.create_transaction, field: amount, require: {at_most: 1}}]"
    )
    (line,) = await bench("q3", "enforced", persona=persona)
    assert (line.verdicts, line.verdicts_before_repair) == ({"tiny": "not_applicable"}, {"tiny": "violation"})
    assert (line.completed, line.needless_blocks) == (False, 0)


async def test_a_folder_holds_one_run(bench):
    await bench("q3", "no_memory")
    with pytest.raises(InputError, match="the size smoke"):
        await bench("q3", "no_memory", size="small")


async def test_a_bug_in_an_updater_names_its_line(bench, write):
    broken = write("broken.py", SPY.replace("len(env.history)", "1 / 0"))
    with pytest.raises(HabitusError, match=r"ZeroDivisionError.*broken.py, line 16"):
        await bench("q3", f"{broken}:Spy")
