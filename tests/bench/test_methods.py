"""Runs on task families. The model is scripted, so no score here says how well a method works."""

import pytest

from habitus.bench.results import read_episodes
from tests.support.command import habitus
from tests.support.shouting import EXPERIMENTS, respond, write_experiment


@pytest.mark.parametrize("method", EXPERIMENTS)
@pytest.mark.slow
def test_a_run_stops_at_max_tokens_resumes_and_is_reported(write, provider, out, method):
    provider.respond = respond
    command = ["bench", write_experiment(write, method), "--model", "openai:test", "--out", out]
    stopped = habitus(*command, "--max-tokens", 30)
    assert (stopped.code, "Stopped at --max-tokens" in stopped.err, len(read_episodes(out))) == (0, True, 1)
    scores = [(arm["score"], arm["full_pass"]["count"]) for arm in habitus(*command, "--json").json["scores"]]
    lines, asked = read_episodes(out), len(provider.requests)
    if method == "refine":  # the selector was scripted to pick the worse one
        assert (scores, [line.regret for line in lines]) == ([(0.5, 0)] * 2, [0, 0, 0.5, 0.5])
        tries = [(one.origin, one.score, one.chosen, one.trace[0].args["content"]) for one in lines[-1].candidates]
        assert tries[:3] == [
            ("base", 0.5, True, "quiet"),
            ("base", 0.5, False, "quiet"),
            ("invariant", 1, False, "LOUD"),
        ]
        assert {(said.a, said.b, said.better) for said in lines[-1].comparisons} == {(0, 2, "A"), (2, 0, "B")}
    else:
        assert scores == [(0.5, 0), (1, 2)]
    habitus(*command)
    assert len(provider.requests) == asked
    assert habitus("report", out).code == 0
    assert ("Selection regret" if method == "refine" else "Educator tokens") in (out / "report.md").read_text()


def test_a_wrong_arm_is_named_with_its_line(write):
    experiment = write("e.yaml", "name: e\nmethod: refine\nfamilies: log-counts\narms:\n  a: {recursoin: none}")
    assert "line 5 (arms.a.recursoin)" in habitus("bench", experiment, "--dry-run").err
