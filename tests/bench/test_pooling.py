"""Personas with tasks of their own are also reported together."""

import pytest

from habitus.bench.report.summary import summary_data, summary_text
from habitus.bench.results import Manifest, open_results, read_episodes, read_manifest
from tests.bench.test_report import RULES, line
from tests.support.command import habitus

MARKS = {
    ("p", "corrective_rewrite"): {"a": "vp", "b": "vv"},
    ("p", "habitus_asks"): {"a": "pp", "b": "pp"},
    ("p", "ace"): {"a": "vv", "b": "vv"},
    ("q", "corrective_rewrite"): {"c": "pp", "d": "nv"},
    ("q", "habitus_asks"): {"c": "pp", "d": "nv"},
}


def write_run(folder, marks, second_rules=RULES):
    lines = [
        line(arm, task, mark, persona=persona).model_copy(update={"id": f"{persona}/{arm}/{task}"})
        for (persona, arm), tasks in marks.items()
        for task, mark in tasks.items()
    ]
    manifest = Manifest(
        experiment="e",
        title="",
        size="smoke",
        data="bundled",
        model="double",
        studies={"p": {"rules": RULES, "digest": ""}, "q": {"rules": second_rules, "digest": ""}},
        arms=dict.fromkeys((arm for _, arm in marks), ""),
        planned=len(lines),
    )
    with open_results(folder, manifest) as results:
        for finished in lines:
            results.add(finished)
    return read_manifest(folder), read_episodes(folder)


def test_counts_are_added_up_for_the_arms_that_every_persona_has(out):
    run = write_run(out, MARKS)
    data = summary_data(*run)
    counts = {row["arm"]: (row["violations"]["count"], row["violations"]["of"]) for row in data["pooled_rates"]}
    assert counts == {"corrective_rewrite": (4, 7), "habitus_asks": (1, 7)}
    assert {row["persona"] for row in data["rates"]} == {"p", "q"}
    assert "Personas p and q together" in summary_text(*run)


def test_the_report_opens_with_the_pool_and_pairs_the_arms_that_are_told_as_much(out):
    write_run(out, MARKS)
    assert habitus("report", out).code == 0
    first = (out / "report.md").read_text().split("\n## ")[1].replace("\\", "")
    assert first.startswith("Personas p and q together")
    assert "| corrective_rewrite | 0 | 0.67 (2/3;" in first
    assert "| habitus_asks | corrective_rewrite | -0.43 (" in first


def test_any_two_arms_are_paired_over_the_pool(out):
    write_run(out, MARKS)
    data = habitus("report", out, "--pair", "habitus_asks", "corrective_rewrite", "--json").json
    clean = next(row for row in data["pooled_differences"] if row["measure"] == "clean_completion")
    assert (clean["difference"]["value"], clean["difference"]["tasks"]) == (0.5, 4)
    assert {row["persona"] for row in data["differences"]} == {"p", "q"}


@pytest.mark.parametrize(
    ("marks", "second_rules"),
    [
        (MARKS | {("q", "habitus_asks"): {"a": "pp"}}, RULES),
        (MARKS, [rule | {"withheld": False} for rule in RULES]),
    ],
    ids=["a task in common", "one name for two rules"],
)
def test_personas_that_cannot_be_added_up_stay_apart(out, marks, second_rules):
    assert "pooled_rates" not in summary_data(*write_run(out, marks, second_rules))
