"""Runs on task families. The model is scripted, so no score here says how well a method works."""

import pytest

from habitus.bench.results import read_episodes
from habitus.testing import _sample
from tests.support.command import habitus
from tests.support.provider import Say, call

FAMILY = """
name: shout
goal: Write a greeting to the output file.
axes: the greeting
anchor: &case {task: Write a greeting to the output file., checks: [{file: out.txt}, {file: out.txt, has: LOUD}]}
held_out: [*case, *case]
"""
EXPERIMENTS = {
    "refine": "arms: {base: {recursion: none}, parallel: {k: 2}}",
    "skill": "arms: {no_skill: {schedule: no_skill}, issue_guided: }",
}


def respond(request):
    schema = request["tools"][0]["function"]["parameters"]
    if not request.get("tool_choice"):
        content = "LOUD" if "Shout." in request["messages"][1]["content"] else "quiet"
        return Say("Done.") if len(request["messages"]) > 2 else call("write", path="out.txt", content=content)
    prompt = request["messages"][-1]["content"]
    answers = {"edits": [{"step": 1, "component": "memory", "content": "Shout."}], "instructions": ["Shout."]}
    answers |= {"decisions": [{"verdict": "kept"}] * 4, "effects": ["helped"] * 4, "lesson": None}
    answers |= {"best": "1" if prompt.find("quiet") < prompt.find("LOUD") else "2"}
    return call("answer", **_sample(schema, schema) | answers)


@pytest.mark.parametrize("method", EXPERIMENTS)
def test_a_run_stops_at_max_tokens_resumes_and_is_reported(write, provider, out, method):
    provider.respond = respond
    write("family.yaml", FAMILY)
    experiment = write("e.yaml", f"name: e\nmethod: {method}\nfamilies: [.]\n{EXPERIMENTS[method]}")
    command = ["bench", experiment, "--model", "openai:test", "--out", out]
    stopped = habitus(*command, "--max-tokens", 30)
    assert (stopped.code, "Stopped at --max-tokens" in stopped.err, len(read_episodes(out))) == (0, True, 1)
    scores = [(arm["score"], arm["full_pass"]["count"]) for arm in habitus(*command, "--json").json["scores"]]
    lines, asked = read_episodes(out), len(provider.requests)
    if method == "refine":  # the selector was scripted to pick the worse one
        assert (scores, [line.regret for line in lines]) == ([(0.5, 0)] * 2, [0, 0, 0.5, 0.5])
    else:
        assert scores == [(0.5, 0), (1, 2)]
    habitus(*command)
    assert len(provider.requests) == asked
    assert habitus("report", out).code == 0
    assert ("Selection regret" if method == "refine" else "Educator tokens") in (out / "report.md").read_text()


def test_a_wrong_arm_is_named_with_its_line(write):
    experiment = write("e.yaml", "name: e\nmethod: refine\nfamilies: log-counts\narms:\n  a: {recursoin: none}")
    assert "line 5 (arms.a.recursoin)" in habitus("bench", experiment, "--dry-run").err
