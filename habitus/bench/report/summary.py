"""What `habitus bench` prints when it ends."""

from collections.abc import Sequence
from typing import Any

from habitus.bench.lines import Line
from habitus.bench.report import scores
from habitus.bench.report.groups import StudyResults, studies
from habitus.bench.report.pooling import pooled
from habitus.bench.report.rates import Rate, clean_completion, completion, forgiving_violations, violations
from habitus.bench.report.tables import Table, by_arm
from habitus.bench.results import Manifest


def provenance(manifest: Manifest) -> str:
    player = f"the agent `{manifest.agent}` (any learner on {manifest.model})" if manifest.agent else manifest.model
    return f"{player} on the {manifest.data} tasks, size {manifest.size}"


def left_out(lines: Sequence[Line]) -> list[str]:
    return sorted({option for line in lines for option in line.left_out or ()})


def summary_text(manifest: Manifest, lines: Sequence[Line]) -> str:
    options = " or ".join(left_out(lines))
    notice = f"\n\nThe model takes no {options}, so the experiment's was left out." if options else ""
    return _tables(manifest, lines) + notice


def _tables(manifest: Manifest, lines: Sequence[Line]) -> str:
    if manifest.method:
        return "\n\n".join([provenance(manifest), *map(aligned, scores.tables(manifest, lines))])
    parts = []
    found = list(studies(manifest, lines))
    for study in found:
        text = aligned(by_arm(study))
        custom = ", ".join(rule.name for rule in study.rules if rule.custom)
        notice = f"\nScored by the rule language: {custom}." if custom else ""
        parts.append(f"Persona {study.persona}: {provenance(manifest)}\n{text}{notice}")
    if whole := pooled(found):
        parts.append(f"Personas {whole.persona} together\n{aligned(by_arm(whole))}")
    return "\n\n".join(parts)


def summary_data(manifest: Manifest, lines: Sequence[Line]) -> dict[str, Any]:
    about = manifest.model_dump(include={"experiment", "model", "data", "size", "agent"}, exclude_none=True)
    if options := left_out(lines):
        about["left_out"] = options
    if manifest.method:
        arms = scores.by_arm(manifest, lines).items()
        return about | {
            "scores": [{"arm": a, "score": scores.score(own), "full_pass": plain(completion(own))} for a, own in arms]
        }
    found = list(studies(manifest, lines))
    about["rates"] = [rates for study in found for rates in _rates(study)]
    if whole := pooled(found):
        about["pooled_rates"] = _rates(whole)
    return about


def _rates(study: StudyResults) -> list[dict[str, Any]]:
    return [
        {
            "persona": study.persona,
            "arm": group.arm,
            "checkpoint": group.checkpoint,
            "violations": plain(violations(group.lines)),
            "forgiving_violations": plain(forgiving_violations(group.lines)),
            "completion": plain(completion(group.lines)),
            "clean_completion": plain(clean_completion(group.lines)),
            "failed": group.failed,
        }
        for group in study.groups
    ]


def aligned(table: Table) -> str:
    rows = [[str(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def plain(rate: Rate) -> dict[str, Any]:
    known = bool(rate.total)
    return {
        "count": rate.hits,
        "of": rate.total,
        "rate": rate.value if known else None,
        "interval": rate.interval if known else None,
    }
