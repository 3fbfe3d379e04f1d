"""`habitus report A B` and `--pair`, on runs that were made before either existed."""

import json
import shutil
from pathlib import Path

import pytest

from habitus.bench.report.colours import BUNDLED, colour
from tests.support.command import habitus

OLDER = Path(__file__).with_name("older_run")
"""Two arms of a real Q3 run, at its last checkpoint and without their traces."""
ON_FAMILIES = Path(__file__).with_name("older_run_on_families")
"""A few lines of a real run of the skills experiment, in the format of release 0.1."""


def by_measure(data):
    return {(*row["arms"], row["measure"]): row for row in data["differences"]}


def test_two_runs_are_compared_on_the_episodes_that_both_have(out):
    shutil.copytree(OLDER, out)
    lines = [json.loads(text) for text in (out / "episodes.jsonl").read_text(encoding="utf-8").splitlines()]
    kept = [line | {"completed": False} for line in lines if line["arm"] == "habitus"][:3]
    (out / "episodes.jsonl").write_text("".join(json.dumps(line) + "\n" for line in kept))
    rows = by_measure(habitus("report", OLDER, out, "--json").json)
    assert {key[:2] for key in rows} == {("habitus", "habitus")}
    done = rows["habitus", "habitus", "completion"]
    assert (done["first"]["of"], done["second"]["count"]) == (3, 0)
    assert done["difference"]["value"] == done["first"]["rate"] > 0
    same = rows["habitus", "habitus", "violations"]["difference"]
    assert same["low"] < same["value"] == 0 < same["high"]
    assert "A minus B" in habitus("report", OLDER, out).out


def test_any_two_arms_are_paired_and_an_old_run_gets_its_forgiving_rate():
    rows = by_measure(habitus("report", OLDER, "--pair", "corrective_rewrite", "habitus", "--json").json)
    strict, forgiving = (rows["corrective_rewrite", "habitus", m] for m in ("violations", "forgiving_violations"))
    assert strict["checkpoints"] == [12, 12]
    assert strict["first"]["count"] > forgiving["first"]["count"] == 6
    assert strict["first"]["of"] == forgiving["first"]["of"] == 30


def test_runs_on_families_are_compared_by_score():
    rows = habitus("report", ON_FAMILIES, ON_FAMILIES, "--json").json["differences"]
    assert {(row["measure"], row["difference"]["value"]) for row in rows} == {("score", 0)}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--pair", "corrective_rewrite", "habitos"], "Did you mean 'habitus'"),
        ([ON_FAMILIES], "no arm in common"),
        ([ON_FAMILIES, "--pair", "habitus", "no_skill"], "share no episode"),
        ([OLDER.parent], "no readable run.json"),
    ],
)
def test_what_cannot_be_compared_says_why(arguments, said):
    ran = habitus("report", OLDER, *arguments)
    assert ran.code == 2
    assert said in ran.err


def test_arms_have_colours_of_their_own():
    arms = [*BUNDLED, "Mine", "ace_4", "ace_full"]
    assert len(set(map(colour, arms))) == len(arms)
