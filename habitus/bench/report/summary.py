"""What `habitus bench` prints when it ends."""

from collections.abc import Sequence
from typing import Any

from habitus.bench.lines import Line
from habitus.bench.report.groups import studies
from habitus.bench.report.rates import Rate, clean_completion, completion, violations
from habitus.bench.report.tables import by_arm
from habitus.bench.results import Manifest


def provenance(manifest: Manifest) -> str:
    return f"{manifest.model} on the {manifest.data} tasks, size {manifest.size}"


def summary_text(manifest: Manifest, lines: Sequence[Line]) -> str:
    parts = []
    for study in studies(manifest, lines):
        table = by_arm(study)
        rows = [[str(cell) for cell in row] for row in (table.header, *table.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        text = "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
        custom = ", ".join(rule.name for rule in study.rules if rule.custom)
        notice = f"\nScored by the rule language: {custom}." if custom else ""
        parts.append(f"Persona {study.persona}: {provenance(manifest)}\n{text}{notice}")
    return "\n\n".join(parts)


def summary_data(manifest: Manifest, lines: Sequence[Line]) -> dict[str, Any]:
    rates = [
        {
            "persona": study.persona,
            "arm": group.arm,
            "checkpoint": group.checkpoint,
            "violations": _plain(violations(group.lines)),
            "completion": _plain(completion(group.lines)),
            "clean_completion": _plain(clean_completion(group.lines)),
            "failed": group.failed,
        }
        for study in studies(manifest, lines)
        for group in study.groups
    ]
    return manifest.model_dump(include={"experiment", "model", "data", "size"}) | {"rates": rates}


def _plain(rate: Rate) -> dict[str, Any]:
    known = bool(rate.total)
    return {
        "count": rate.hits,
        "of": rate.total,
        "rate": rate.value if known else None,
        "interval": rate.interval if known else None,
    }
