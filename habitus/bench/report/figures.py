"""The paper's Figures 3, 4 and 5, drawn from whichever of their arms a run has, and the scores on families."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from habitus.bench.lines import Line
from habitus.bench.report.colours import colour
from habitus.bench.report.groups import EpisodeGroup, StudyResults
from habitus.bench.report.rates import Rate, violations
from habitus.bench.report.scores import family_means, score
from habitus.bench.report.tables import card_cycling, rescored

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # names come from users' files
}


def figures(studies: Sequence[StudyResults], caption: str) -> Iterator[tuple[str, str, bytes]]:
    """Each figure's file name, title and PNG."""
    sweeps = [study for study in studies if any(group.length is not None for group in study.groups)]
    curves = [s for s in studies if any(sum(g.arm == arm for g in s.groups) > 1 for arm in s.learners)]
    drawings = [
        ("figure3.png", "Violations by rule and arm", _by_rule, [s for s in studies if s not in sweeps]),
        ("figure4.png", "Violations by memory length", _by_length, sweeps),
        ("figure5.png", "Violations by training episodes", _by_training, curves),
    ]
    for name, title, draw, drawn in drawings:
        if drawn:
            yield name, title, _png(partial(draw, drawn), f"{title}\n{caption}")


def family_figure(arms: Mapping[str, Sequence[Line]], caption: str) -> tuple[str, str, bytes]:
    def draw() -> Figure:
        figure = Figure(figsize=(7.5, 0.45 * len(arms) + 1.6), layout="constrained")
        axes, means = figure.subplots(), [family_means(lines) for lines in arms.values()]
        axes.barh(list(arms), list(map(score, arms.values())), 0.7, color="0.85", label="mean")
        families = sorted({family for own in means for family in own})
        for index, family in enumerate(families):
            places = [place + 0.6 * ((index + 0.5) / len(families) - 0.5) for place in range(len(means))]
            axes.plot([own.get(family, math.nan) for own in means], places, "o", label=family)
        axes.set(xlim=(-0.02, 1.02), xlabel="Share of checks passed", ylim=(len(arms) - 0.4, -0.6))
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        return figure

    return "scores.png", "Scores by arm and family", _png(draw, f"Scores on held-out cases\n{caption}")


def _png(draw: Callable[[], Figure], title: str) -> bytes:
    with matplotlib.rc_context(STYLE):
        figure, image = draw(), BytesIO()
        figure.suptitle(title, fontsize=10)
        figure.savefig(image, format="png", dpi=120, metadata={"Software": None})
    return image.getvalue()


def _by_rule(studies: Sequence[StudyResults]) -> Figure:
    panels = [(study, rule.name) for study in studies for rule in study.rules][:30]
    arms = list(dict.fromkeys(arm for study in studies for arm in study.final))
    columns = min(len(panels), 5)
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(max(2 * columns + 1.6, 6), rows * (0.3 * len(arms) + 0.9) + 0.6), layout="constrained")
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False).flatten()
    for axes, (study, rule) in zip(grid, panels, strict=False):
        for place, arm in enumerate(arms):
            rate = violations(study.final[arm].lines, [rule]) if arm in study.final else Rate(0, 0)
            if rate.total:
                axes.barh(place, rate.value, 0.7, color=colour(arm), xerr=_errors([rate]), ecolor="0.3")
            axes.text(1.04, place, f"{rate.hits}/{rate.total}" if rate.total else "n/a", va="center", fontsize=8)
        if rule == "usual_card" and (cycling := card_cycling(study)):
            axes.axvline(cycling, color="0.2", linestyle=":")
            rule += " (dotted: cycling)"
        axes.set_title(rule, fontsize=9)
        axes.set(xlim=(0, 1.3), xticks=[0, 0.5, 1], ylim=(len(arms) - 0.4, -0.6))
        axes.set_yticks(range(len(arms)), arms)
    for axes in grid[len(panels) :]:
        axes.set_visible(False)
    figure.supxlabel("Violation rate, with 95% intervals clustered by task", fontsize=9)
    return figure


def _by_length(studies: Sequence[StudyResults]) -> Figure:
    figure, panels = _panels(studies, "Lines of memory")
    for axes, study in panels:
        sweep = sorted((g for g in study.groups if g.length is not None), key=lambda g: g.length or 0)
        lengths = [group.length or 0 for group in sweep]
        for rates in _per_seed(sweep):
            axes.plot(lengths, rates, color="C0", alpha=0.25, linewidth=1)
        pooled = [violations(group.lines) for group in sweep]
        axes.errorbar(lengths, [r.value for r in pooled], _errors(pooled), marker="o", capsize=2, label="all rules")
        axes.plot(lengths, [rescored(study, group).value for group in sweep], "s--", color="C1", label="rescored")
        for group in (group for group in study.groups if group.arm.startswith("scoped_")):
            rate, length = violations(group.lines), int(group.arm.removeprefix("scoped_"))
            axes.errorbar(
                [length * 1.15], [rate.value], _errors([rate]), fmt="D", color=colour(group.arm), label=group.arm
            )
        axes.set_xscale("symlog", linthresh=2)
        axes.set_xticks(lengths, map(str, lengths))
        axes.set_xlim(left=-0.3)
        axes.minorticks_off()
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def _by_training(studies: Sequence[StudyResults]) -> Figure:
    figure, panels = _panels(studies, "Training episodes")
    for axes, study in panels:
        for arm, marker in zip(study.learners, "osD^v<>ph*" * len(study.learners), strict=False):
            curve = [group for group in study.groups if group.arm == arm]
            steps = [group.checkpoint for group in curve]
            axes.plot(steps, [violations(g.lines).value for g in curve], marker=marker, color=colour(arm), label=arm)
            if seeds := _per_seed(curve):
                low, high = ([pick(point) for point in zip(*seeds, strict=True)] for pick in (min, max))
                axes.fill_between(steps, low, high, color=colour(arm), alpha=0.12, linewidth=0)
        for arm, dashes in (("no_memory", ":"), ("oracle", "--"), ("stated", "--"), ("enforced", "-.")):
            if arm in study.final:
                axes.axhline(violations(study.final[arm].lines).value, color=colour(arm), linestyle=dashes, label=arm)
        axes.set_xticks(sorted({group.checkpoint for group in study.groups}))
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def _panels(studies: Sequence[StudyResults], xlabel: str) -> tuple[Figure, list[tuple[Axes, StudyResults]]]:
    figure = Figure(figsize=(7.5, 3.6 * len(studies) + 0.5), layout="constrained")
    panels = list(zip(figure.subplots(len(studies), squeeze=False).flatten(), studies, strict=True))
    for axes, study in panels:
        axes.set(xlabel=xlabel, ylabel=f"Violation rate, persona {study.persona}", ylim=(-0.03, 1.03))
    return figure, panels


def _per_seed(groups: Sequence[EpisodeGroup]) -> list[list[float]]:
    """Each seed's own curve, where there is more than one."""
    seeds = sorted({line.seed for group in groups for line in group.lines})
    curves = [[violations([line for line in g.lines if line.seed == seed]).value for g in groups] for seed in seeds]
    return curves if len(curves) > 1 else []


def _errors(rates: Sequence[Rate]) -> list[list[float]]:
    return [[abs(rate.interval[side] - rate.value) for rate in rates] for side in (0, 1)]
