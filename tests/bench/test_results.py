"""The committed runs open, and their verdicts are what today's scorer gives."""

import shutil
from pathlib import Path

import pytest

from habitus.bench.methods.plan import lay_out
from habitus.bench.results import open_results, read_episodes, read_manifest
from habitus.bench.schedule import schedule
from habitus.personas.recording import Recording
from habitus.personas.scoring import score
from tests.personas.headline_checks import CHECKS

RESULTS = Path(__file__).parents[2] / "results"
FOLDERS = sorted(path.parent for path in RESULTS.glob("*/run.json"))
RUNS = [folder for folder in FOLDERS if not read_manifest(folder).method]


@pytest.mark.parametrize("folder", RUNS, ids=lambda folder: folder.name)
def test_a_committed_run_scores_the_same_today(folder):
    streams = {stream.persona.name: stream for stream in schedule(read_manifest(folder).experiment).streams}
    lines = [line for line in read_episodes(folder) if line.status != "infra_error"]
    assert lines
    for line in lines:
        persona = streams[line.persona].persona_for(line.phase, line.checkpoint)
        assert score(persona, Recording.model_validate(line.model_dump())) == line.verdicts


def test_the_headline_verdicts_are_those_of_checks_that_share_no_code_with_the_enforcer():
    lines = [line for line in read_episodes(RESULTS / "headline") if line.status != "infra_error"]
    assert {rule for line in lines for rule in line.verdicts} == set(CHECKS)
    for line in lines:
        for rule, verdict in line.verdicts.items():
            tool, check = CHECKS[rule]
            found = {check(call.args) for call in line.calls if call.tool == tool}
            expected = "violation" if False in found else "pass" if True in found else "not_applicable"
            assert verdict == expected, (line.id, rule)


@pytest.mark.parametrize("folder", [f for f in FOLDERS if f not in RUNS], ids=lambda folder: folder.name)
def test_a_committed_run_on_families_is_of_todays_cases_and_settings(folder):
    manifest = read_manifest(folder)
    solver, _, teacher = manifest.model.partition(", improved by ")
    plan = lay_out(manifest.experiment, manifest.size, tuple(manifest.arms), None, teacher or None)
    stamped = {"sampling", "version", "commit"}  # These are added when a run starts.
    assert plan.manifest(solver).model_dump(exclude=stamped) == manifest.model_dump(exclude=stamped)
    assert set() < {line.id for line in read_episodes(folder)} <= {cell.id for cell in plan.cells()}


def test_a_run_that_is_taken_up_reads_its_lines_from_the_disk_as_they_were(out):
    shutil.copytree(RESULTS / "quick", out)
    lines = read_episodes(out)
    with (out / "episodes.jsonl").open("a") as file:
        file.write('{"id": "cut sh')
    with open_results(out, read_manifest(out)) as results:
        results.add(added := lines[0].model_copy(update={"id": "größer", "key": "new"}))
        assert list(results.values()) == [*lines, added] == read_episodes(out)
        assert [results.rollout(key) for key in (lines[5].key, "new", "none")] == [lines[5], added, None]
