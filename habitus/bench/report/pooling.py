"""Takes an experiment's personas together, where they are samples of one question."""

from collections.abc import Sequence

from habitus.bench.report.groups import EpisodeGroup, StudyResults
from habitus.bench.results import RuleFacts


def pooled(studies: Sequence[StudyResults]) -> StudyResults | None:
    """All the studies as one, with the arms and checkpoints that each of them has.

    There is none unless each persona has tasks of its own, since arms are paired and intervals are clustered by task.
    """
    rules = _all_rules(studies)
    if len(studies) < 2 or rules is None or _share_a_task(studies) or any(study.flips_after for study in studies):
        return None
    places = [{(group.arm, group.checkpoint): group for group in study.groups} for study in studies]
    groups = [_joined([own[place] for own in places]) for place in places[0] if all(place in own for own in places[1:])]
    if not groups:
        return None
    *others, last = (study.persona for study in studies)
    training = [line for study in studies for line in study.training]
    return StudyResults(f"{', '.join(others)} and {last}", rules, groups, training)


def _all_rules(studies: Sequence[StudyResults]) -> list[RuleFacts] | None:
    """None if two personas mean different things by one name, as when only one of them withholds that rule."""
    rules: dict[str, RuleFacts] = {}
    for rule in (rule for study in studies for rule in study.rules):
        if rules.setdefault(rule.name, rule) != rule:
            return None
    return list(rules.values())


def _share_a_task(studies: Sequence[StudyResults]) -> bool:
    tasks = [{line.task for group in study.groups for line in group.lines} for study in studies]
    return sum(map(len, tasks)) > len(set().union(*tasks))


def _joined(groups: Sequence[EpisodeGroup]) -> EpisodeGroup:
    lines = [line for group in groups for line in group.lines]
    return EpisodeGroup(groups[0].arm, groups[0].checkpoint, lines, sum(group.failed for group in groups))
