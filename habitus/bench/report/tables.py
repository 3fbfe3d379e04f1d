"""The report's tables, as data that Markdown, HTML and the terminal all print."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from habitus.bench.gates import ATTEMPTS
from habitus.bench.report.groups import EpisodeGroup, StudyResults
from habitus.bench.report.rates import (
    Measure,
    Rate,
    clean_completion,
    completion,
    forgiving_violations,
    paired,
    violations,
)

IN_SUPPORT = 0.2
NOT_RESCORED = ("sms_terse", "payment_has_note")
"""One can clash with what a task has to say, and a one-word note implies the other."""
TOLD_AS_MUCH = ("habitus_asks", "corrective_rewrite")
"""Both can learn what a complaint withholds."""


@dataclass(frozen=True)
class Table:
    title: str
    note: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


def tables(study: StudyResults) -> list[Table]:
    makers = (by_arm, _by_feedback, _apart, _reversal, _by_rule, _sweep, _controls, _differences, _costs, _diagnostics)
    return [table for make in makers if (table := make(study)).rows]


def pooled_tables(study: StudyResults) -> list[Table]:
    """Those that are not about one persona's rules or one stream of training."""
    return [table for make in (by_arm, _by_feedback, _controls, _differences, _costs) if (table := make(study)).rows]


def by_arm(study: StudyResults) -> Table:
    measures: list[Measure] = [violations, forgiving_violations, completion, clean_completion]
    rows = [[g.arm, g.checkpoint, *(measure(g.lines) for measure in measures), g.failed] for g in study.groups]
    return Table(
        "Violations",
        "Each rate stands with its counts and its 95% interval, clustered by task. The forgiving rate passes an ending "
        "that only a final full stop, ! or ? spoils. Clean completion is the task done and nothing "
        "violated. Failed episodes are the provider's or the engine's, and are left out.",
        ["Arm", "Checkpoint", "Violations", "Forgiving", "Completion", "Clean completion", "Failed"],
        rows,
    )


def rescored(study: StudyResults, group: EpisodeGroup) -> Rate:
    return violations(group.lines, [rule.name for rule in study.rules if rule.name not in NOT_RESCORED])


def card_cycling(study: StudyResults) -> float | None:
    """The chance that trying cards blindly misses the habitual one, in the worlds that were used."""
    wallets = [len(line.context.card_names) for line in study.groups[0].lines if line.context.card_names]
    if wallets and any(rule.name == "usual_card" for rule in study.rules):
        return fmean(max(1 - ATTEMPTS / cards, 0) for cards in wallets)
    return None


def _by_feedback(study: StudyResults) -> Table:
    carried, withheld = study.rule_names(withheld=False), study.rule_names(withheld=True)
    groups = study.groups if carried and withheld else ()
    return Table(
        "Carried and withheld rules",
        f"Instance feedback says what would pass for {', '.join(carried)}. It never does for {', '.join(withheld)}.",
        ["Arm", "Checkpoint", "Carried", "Withheld"],
        [[g.arm, g.checkpoint, violations(g.lines, carried), violations(g.lines, withheld)] for g in groups],
    )


def _apart(study: StudyResults) -> Table:
    beyond, rest = ([rule.name for rule in study.rules if rule.beyond == side] for side in (True, False))
    return Table(
        "Rules beyond the learner's vocabulary",
        f"The persona marks {', '.join(beyond)} so. It counts as neither carried nor withheld.",
        ["Arm", "Checkpoint", "The other rules", "Beyond"],
        [[g.arm, g.checkpoint, violations(g.lines, rest), violations(g.lines, beyond)] for g in study.groups if beyond],
    )


def _reversal(study: StudyResults) -> Table:
    flipped, steady = ([rule.name for rule in study.rules if rule.flips == side] for side in (True, False))
    rows = [
        [
            g.arm,
            g.checkpoint,
            max(g.checkpoint - (study.flips_after or 0), 0),
            *(violations(g.lines, [n]) for n in flipped),
            violations(g.lines, steady),
        ]
        for g in study.groups
        if flipped
    ]
    note = f"The user changes their mind after {study.flips_after} episodes. A checkpoint goes by the rules then held."
    return Table("Reversal", note, ["Arm", "Checkpoint", "Episodes since", *flipped, "Unchanged rules"], rows)


def _by_rule(study: StudyResults) -> Table:
    names = [rule.name for rule in study.rules]
    rows: list[list[object]] = [[arm, *(violations(g.lines, [n]) for n in names)] for arm, g in study.final.items()]
    note = "Each arm at its last checkpoint."
    if (cycling := card_cycling(study)) is not None:
        rows.append(["card cycling (computed)", *(f"{cycling:.2f}" if n == "usual_card" else "" for n in names)])
    if study.told and (untold := study.final.get("no_memory")):
        rates = ((violations(untold.lines, [name]), violations(study.told.lines, [name])) for name in names)
        rows.append(["label", *(_support(*pair) for pair in rates)])
        note += f" A rule is in support if stating it brings its rate from above {IN_SUPPORT} to that or less."
    if custom := [rule.name for rule in study.rules if rule.custom]:
        note += f" Scored by the rule language, which is also what enforces them: {', '.join(custom)}."
    return Table("By rule", note, ["Arm", *names], rows)


def _support(untold: Rate, told: Rate) -> str:
    if not (untold.total and told.total):
        return "not measured"
    if told.value > IN_SUPPORT:
        return "out of support"
    return "in support" if untold.value > IN_SUPPORT else "met untold"


def _sweep(study: StudyResults) -> Table:
    groups = study.groups if any(group.length is not None for group in study.groups) else ()
    return Table(
        "Memory length",
        f"The same episodes, scored again without {' and '.join(NOT_RESCORED)}.",
        ["Arm", "Lines shown", "All rules", "Rescored"],
        [
            [g.arm, f"{fmean(len(line.notes) for line in g.lines):.0f}", violations(g.lines), rescored(study, g)]
            for g in groups
            if g.lines
        ],
    )


def _controls(study: StudyResults) -> Table:
    rows = [
        [
            g.arm,
            g.checkpoint,
            violations(g.lines, before_repair=True),
            sum(call.outcome in ("rejected", "waiting") for line in g.lines for call in line.trace),
            sum(line.needless_blocks for line in g.lines),
        ]
        for g in study.groups
        if any(call.rules for line in g.lines for call in line.trace)
    ]
    note = "What the model proposed, before code acted. A needless block stopped a call that the scorer passes."
    return Table("Controls", note, ["Arm", "Checkpoint", "Violations before repair", "Blocks", "Needless blocks"], rows)


def _differences(study: StudyResults) -> Table:
    def rows() -> Iterator[list[object]]:
        final = list(study.final.values())
        references = [g for g in (study.final.get("no_memory"), study.told) if g] or final[:1]
        pairs = [(g, ref) for n, ref in enumerate(references) for g in final if g not in references[: n + 1]]
        pairs += [(g, pool) for g in final if (pool := study.final.get(g.arm.replace("scoped_", "pool_"), g)) is not g]
        ours = study.final.get("habitus")
        pairs += [(ours, study.final[arm]) for arm in study.learners if ours and arm != "habitus"]
        if all(arm in study.final for arm in TOLD_AS_MUCH):
            asking, told = TOLD_AS_MUCH
            pairs.append((study.final[asking], study.final[told]))
        distinct = {(group.arm, reference.arm): (group, reference) for group, reference in pairs}
        for group, reference in distinct.values():
            gaps = (paired(group.lines, reference.lines, m) for m in (violations, completion, clean_completion))
            yield [group.arm, reference.arm, *(gap or "n/a" for gap in gaps)]

    return Table(
        "Paired differences",
        "An arm at its last checkpoint minus the reference, on the same tasks and seeds, with a 95% interval "
        "that is clustered by task. habitus report DIR --pair ARM ARM compares any other two.",
        ["Arm", "Reference", "Violations", "Completion", "Clean completion"],
        list(rows()),
    )


def _costs(study: StudyResults) -> Table:
    rows = [
        [
            arm,
            f"{fmean(line.attempts for line in g.lines):.1f}",
            *_mean_tokens(g),
            sum(line.status != "ok" for line in g.lines),
        ]
        for arm, g in study.final.items()
        if g.lines
    ]
    header = ["Arm", "Attempts", "Prompt tokens", "Of which uncached", "Generated tokens", "Unfinished episodes"]
    note = "Means per evaluation episode, at the last checkpoint. An unfinished one hit the step limit or bad output."
    return Table("Cost", note, header, rows)


def _mean_tokens(group: EpisodeGroup) -> list[str]:
    """An outside agent's are not known."""
    used = [line.tokens for line in group.lines]
    kinds = ([u.prompt for u in used], [u.prompt - u.cached for u in used], [u.completion for u in used])
    return [f"{fmean(counts):,.0f}" if any(u.total for u in used) else "not known" for counts in kinds]


def _diagnostics(study: StudyResults) -> Table:
    rows = []
    for arm in dict.fromkeys(line.arm for line in study.training):
        lines = sorted((line for line in study.training if line.arm == arm), key=lambda line: line.checkpoint)
        counters = Counter[str]()
        for state in {line.seed: line.state or {} for line in lines}.values():
            sizes = {key: len(value) if isinstance(value, list | dict | str) else value for key, value in state.items()}
            counters.update({key: size for key, size in sizes.items() if isinstance(size, int) and key != "order"})
        tokens = sum(line.learner_tokens.total for line in lines)
        questions = sum(len(line.questions) for line in lines)
        rows.append(
            [arm, violations(lines), f"{tokens:,}", questions, ", ".join(f"{k} {n}" for k, n in counters.items())]
        )
    note = "Over all seeds. The state's counters, and the sizes of its other fields, are those after the last episode."
    return Table("Training", note, ["Arm", "Violations while training", "Updater tokens", "Questions", "State"], rows)
