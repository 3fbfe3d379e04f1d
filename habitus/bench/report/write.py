"""Writes `report.md`, the figures and `report.html` into a run's folder."""

import base64
import difflib
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from habitus.agent.prompts import as_json
from habitus.bench.lines import Line
from habitus.bench.report import scores
from habitus.bench.report.diagnosis import three_errors
from habitus.bench.report.figures import family_figure, figures
from habitus.bench.report.groups import studies
from habitus.bench.report.pooling import pooled
from habitus.bench.report.rates import Rate
from habitus.bench.report.summary import provenance
from habitus.bench.report.tables import pooled_tables, tables
from habitus.bench.results import read_episodes, read_manifest
from habitus.checkers.documents import dump
from habitus.checkers.errors import InputError
from habitus.checkers.values import markdown


def write_report(folder: Path) -> list[Path]:
    manifest, lines = read_manifest(folder), read_episodes(folder)
    found = list(studies(manifest, lines))
    if not found:
        raise InputError(f"{folder} has no evaluation episodes yet. Let `habitus bench` run further.")
    if manifest.method:
        drawn = [family_figure(scores.by_arm(manifest, lines), provenance(manifest))]
        sections = [("Held-out cases", scores.tables(manifest, lines))]
    else:
        drawn = list(figures(found, provenance(manifest)))
        sections = [(f"Persona {study.persona}", [*tables(study), three_errors(study)]) for study in found]
        if whole := pooled(found):
            sections.insert(0, (f"Personas {whole.persona} together", pooled_tables(whole)))
    numbers = {line.id: number for number, line in enumerate(lines)}
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=select_autoescape(["html.jinja"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"md": markdown, "json": as_json, "base64": lambda png: base64.b64encode(png).decode()}
    environment.tests["rate"] = lambda cell: isinstance(cell, Rate) and cell.total
    content = {
        "run": manifest,
        "provenance": provenance(manifest),
        "sections": sections,
        "figures": drawn,
        "lines": lines,
        "failed": sum(line.status == "infra_error" for line in lines),
        "changes": _changes(lines),
        "numbers": lambda rate: " ".join(str(numbers[id]) for id in rate.episodes),
    }
    files = {
        name: environment.get_template(f"{name}.jinja").render(content).encode()
        for name in ("report.md", "report.html")
    }
    files |= {name: png for name, _, png in drawn}
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return [folder / name for name in files]


def _changes(lines: Sequence[Line]) -> dict[str, list[str]]:
    """What each training episode changed in its updater's state, as the lines of a diff."""
    changes, latest = {}, dict[tuple[str, str, int], list[str]]()
    for line in sorted((line for line in lines if line.state is not None), key=lambda line: line.checkpoint):
        stream, state = (line.persona, line.arm, line.seed), dump(line.state).splitlines()
        diff = list(difflib.unified_diff(latest.get(stream, []), state, n=0, lineterm=""))[2:]
        changes[line.id], latest[stream] = [text for text in diff if not text.startswith("@@")], state
    return changes
