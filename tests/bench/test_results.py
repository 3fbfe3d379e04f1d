"""The committed runs open, and their verdicts are what today's scorer gives."""

from pathlib import Path

import pytest

from habitus.bench.results import read_episodes, read_manifest
from habitus.files import read_persona
from habitus.personas.recording import Recording
from habitus.personas.scoring import score

RUNS = sorted(path.parent for path in (Path(__file__).parents[2] / "results").glob("*/run.json"))


@pytest.mark.parametrize("folder", RUNS, ids=lambda folder: folder.name)
def test_a_committed_run_scores_the_same_today(folder):
    personas = {name: read_persona(name) for name in read_manifest(folder).studies}
    lines = [line for line in read_episodes(folder) if line.status != "infra_error"]
    assert lines
    for line in lines:
        assert score(personas[line.persona], Recording.model_validate(line.model_dump())) == line.verdicts
