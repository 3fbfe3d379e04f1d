"""The tables of a run on task families. Each family weighs the same, and counts once in the interval of a gain."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from habitus.agent.models.messages import Usage
from habitus.bench.lines import Line
from habitus.bench.report.rates import PairedDifference, completion, mean_difference
from habitus.bench.report.tables import Table
from habitus.bench.results import Manifest


def by_arm(manifest: Manifest, lines: Sequence[Line]) -> dict[str, list[Line]]:
    """The held-out episodes that count."""
    counted = [line for line in lines if line.phase == "eval" and line.status != "infra_error"]
    return {arm: own for arm in manifest.arms if (own := [line for line in counted if line.arm == arm])}


def family_means(lines: Iterable[Line]) -> dict[str, float]:
    scores = defaultdict(list)
    for line in lines:
        scores[line.persona].append(line.score or 0)
    return {family: fmean(values) for family, values in scores.items()}


def score(lines: Sequence[Line]) -> float:
    return fmean(family_means(lines).values())


def gain(lines: Sequence[Line], baseline: Sequence[Line]) -> PairedDifference | None:
    shared = {(line.task, line.seed) for line in lines} & {(line.task, line.seed) for line in baseline}
    own, other = (family_means(line for line in side if (line.task, line.seed) in shared) for side in (lines, baseline))
    return mean_difference([own[family] - other[family] for family in sorted(own)]) if shared else None


def tables(manifest: Manifest, lines: Sequence[Line]) -> list[Table]:
    arms = by_arm(manifest, lines)
    first, families = next(iter(arms), ""), list(manifest.studies)
    scores = Table(
        "Scores",
        f"A case scores the share of its checks that passed, and a full pass is all of them. The gain over {first} has "
        "a 95% paired interval over families, which says little when there are few.",
        ["Arm", "Score", "Gain", "Full pass"],
        [
            [arm, f"{score(own):.2f}", gain(own, arms[first]) if arm != first else "", completion(own)]
            for arm, own in arms.items()
        ],
    )
    means = {arm: family_means(own) for arm, own in arms.items()}
    rows = [[arm, *(f"{own[f]:.2f}" if f in own else "n/a" for f in families)] for arm, own in means.items()]
    details = [_refining(arms), _candidates(arms)] if manifest.method == "refine" else [_learning(manifest, lines)]
    return [scores, Table("By family", "Mean scores.", ["Arm", *families], rows), *details]


def _refining(arms: dict[str, list[Line]]) -> Table:
    rows = [
        [
            arm,
            f"{fmean(line.regret or 0 for line in own):.2f}",
            f"{fmean(line.attempts for line in own):.1f}",
            f"{fmean(line.edits or 0 for line in own):.1f}",
            _tokens(line.tokens for line in own),
            _tokens(line.teacher_tokens for line in own),
        ]
        for arm, own in arms.items()
    ]
    note = "Means for one task. Selection regret is the best candidate's score less the chosen one's."
    return Table(
        "Costs", note, ["Arm", "Selection regret", "Rollouts", "Edits", "Solver tokens", "Improver tokens"], rows
    )


def _learning(manifest: Manifest, lines: Sequence[Line]) -> Table:
    courses = [line for line in lines if line.phase == "train" and line.status != "infra_error"]
    rows = [
        [
            arm,
            completion(own),
            f"{fmean(line.reviews or 0 for line in own):.1f}",
            _mean(line.lessons_in_practice for line in own),
            _with_a_script(own),
            _tokens(line.learner_tokens for line in own),
            _tokens(line.teacher_tokens for line in own),
        ]
        for arm in manifest.arms
        if (own := [line for line in courses if line.arm == arm])
    ]
    note = "Means for one skill, over its rounds. In expert authoring, the Student is the Educator's model."
    header = ["Arm", "Anchor passed", "Reviews", "Lessons in practice", "Skills with a script"]
    return Table("Costs", note, [*header, "Student tokens", "Educator tokens"], rows)


def _candidates(arms: dict[str, list[Line]]) -> Table:
    rows = []
    for arm, own in arms.items():
        by_origin = defaultdict(list)
        for candidate in (candidate for line in own for candidate in line.candidates or ()):
            by_origin[candidate.origin].append(candidate)
        for origin, tries in by_origin.items():
            scripted = sum(any(call.tool == "harness.run_script" for call in one.trace) for one in tries)
            counts = [len(tries), scripted, sum(bool(one.fault) for one in tries), sum(one.chosen for one in tries)]
            rows.append([arm, origin, f"{fmean(one.score or 0 for one in tries):.2f}", *map(str, counts)])
    note = "Every try, by who wrote its harness. A faulty one did nothing or destroyed its own output."
    return Table("Candidates", note, ["Arm", "Harness", "Score", "Tries", "Ran a script", "Faulty", "Chosen"], rows)


def _with_a_script(courses: Sequence[Line]) -> str:
    kept = [candidate for line in courses for candidate in line.candidates or () if candidate.chosen]
    return str(sum(any("/scripts/" in path for path in one.harness) for one in kept)) if kept else "n/a"


def _mean(counts: Iterable[int | None]) -> str:
    """A run of an earlier release may not have recorded them."""
    known = [count for count in counts if count is not None]
    return f"{fmean(known):.1f}" if known else "n/a"


def _tokens(usages: Iterable[Usage | None]) -> str:
    return f"{fmean(usage.total if usage else 0 for usage in usages):,.0f}"
