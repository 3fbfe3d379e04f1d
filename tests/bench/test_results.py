"""The committed runs open, and their verdicts are what today's scorer gives."""

from pathlib import Path

import pytest

from habitus.bench.results import read_episodes, read_manifest
from habitus.bench.schedule import schedule
from habitus.personas.recording import Recording
from habitus.personas.scoring import score

RUNS = sorted(path.parent for path in (Path(__file__).parents[2] / "results").glob("*/run.json"))


@pytest.mark.parametrize("folder", RUNS, ids=lambda folder: folder.name)
def test_a_committed_run_scores_the_same_today(folder):
    streams = {stream.persona.name: stream for stream in schedule(read_manifest(folder).experiment).streams}
    lines = [line for line in read_episodes(folder) if line.status != "infra_error"]
    assert lines
    for line in lines:
        persona = streams[line.persona].persona_for(line.phase, line.checkpoint)
        assert score(persona, Recording.model_validate(line.model_dump())) == line.verdicts
