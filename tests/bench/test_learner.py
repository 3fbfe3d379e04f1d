"""The learner's arms and experiments. The model is scripted, so no rate here says how well anything learns."""

import json

from habitus.harnesses.updaters.learner.updater import Habitus
from habitus.testing import check_updater
from tests.support.command import habitus
from tests.support.solver import choosing

EXPERIMENT = """
name: flip
studies:
  - persona: before.yaml
    then: {after: 1, persona: after.yaml}
    arms: [habitus]
    tasks: {bundled: {train: [textnumber_1, textnumber_2], eval: [textnumber_3]}}
    sizes: {smoke: {checkpoints: [1, 2]}}
"""
PERSONA = """
rules:
  - name: ending
    trigger: phone.send_text_message
    field: message
    require: {ends_with: WORD}
    complaint: "The text '{{ value }}' should end with WORD."
"""


async def test_it_conforms():
    await check_updater(Habitus())


async def test_only_the_arm_that_may_ask_learns_a_withheld_rule(bench, provider, write):
    provider.respond = choosing()
    persona = write("p.yaml", "rules: [payment_note_category]")
    lines = await bench("q3", "habitus", "habitus_asks", persona=persona)
    last = {line.arm: line.verdicts for line in lines if (line.phase, line.checkpoint) == ("eval", 1)}
    assert {arm: verdicts["payment_note_category"] for arm, verdicts in last.items()} == {
        "habitus": "violation",
        "habitus_asks": "pass",
    }
    assert [(line.arm, len(line.questions)) for line in lines if line.questions] == [("habitus_asks", 1)]


async def test_after_a_reversal_the_new_persona_complains_and_scores(bench, provider, write):
    provider.respond = choosing()
    write("before.yaml", PERSONA.replace("WORD", "Ciao"))
    write("after.yaml", PERSONA.replace("WORD", "Salut"))
    lines = await bench(write("flip.yaml", EXPERIMENT))
    sent = [line.calls[-1].args["message"].split()[-2:] for line in lines if line.phase == "eval"]
    assert sent[-1][-1] == "Salut"
    assert "Ciao" not in sent[-1]
    assert [line.verdicts["ending"] for line in lines if line.phase == "train"] == ["violation", "violation"]


def test_bench_teach_judges_behaviour_and_resumes(provider, out):
    provider.respond = choosing("thanks", "task", "remark", "unhappy")
    assert habitus("bench", "teach", "--model", "openai:test", "--out", out).code == 0
    cases = [json.loads(line) for line in (out / "cases.jsonl").read_text().splitlines()]
    assert len(cases) == 32
    assert 0 < sum(bool(case["misses"]) for case in cases) < 32  # a model that misreads must cost cases
    asked = len(provider.requests)
    assert "of 32 corrections are right" in habitus("bench", "teach", "--model", "openai:test", "--out", out).out
    assert len(provider.requests) == asked
