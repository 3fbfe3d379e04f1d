import shutil

import pytest

from habitus.bench.lines import Line
from habitus.bench.report.rates import Rate, paired, violations
from habitus.bench.results import Manifest, open_results
from tests.support.command import habitus

RULES = [{"name": name, "withheld": name == "secret", "custom": False} for name in ("open", "secret")]
HOSTILE = "</template><img src=x onerror=\"document.title='owned'\"> | *x*"


def line(arm, task, marks, checkpoint=0, phase="eval", **more):
    """`marks` has a letter for each rule: violation, pass or not applicable."""
    verdicts = {
        r["name"]: {"v": "violation", "p": "pass", "n": "not_applicable"}[m] for r, m in zip(RULES, marks, strict=True)
    }
    facts = {"status": "ok", "completed": True, "seed": 0, "rollout": 0, "persona": "p", "model": "double"} | more
    return Line(
        id=f"{arm}/{phase}/{checkpoint}/{task}",
        arm=arm,
        task=task,
        checkpoint=checkpoint,
        phase=phase,
        verdicts=verdicts,
        **facts,
    )


@pytest.fixture
def run(out):
    marks = {"no_memory": "vv vv", "oracle": "pp pv", "enforced": "pp pp", "pool_0": "vv vv", "pool_5": "pv pv"}
    lines = [line(arm, task, m) for arm, both in marks.items() for task, m in zip("ab", both.split(), strict=True)]
    lines += [
        line("ace", task, m, n)
        for n, both in ((0, "vv vv"), (1, "pv vv"))
        for task, m in zip("ab", both.split(), strict=True)
    ]
    said = {"accepted": False, "lines": ["Not like that."]}
    lines.append(line("ace", "t", "vv", 0, "train", notes=[HOSTILE], feedback=said, state={"bullets": ["Be open."]}))
    lines.append(line("oracle", "c", "nn", status="infra_error", completed=False))
    manifest = Manifest(
        experiment="e",
        title=HOSTILE,
        size="smoke",
        data="bundled",
        model="double",
        studies={"p": {"rules": RULES, "digest": ""}},
        arms=dict.fromkeys([*marks, "ace"], ""),
        planned=len(lines),
    )
    with open_results(out, manifest) as results:
        for finished in lines:
            results.add(finished)
    assert habitus("report", out).code == 0
    return out


@pytest.mark.parametrize(
    ("hits", "total", "interval"), [(0, 10, (0, 0.2775)), (5, 10, (0.2366, 0.7634)), (81, 263, (0.2553, 0.3662))]
)
def test_wilson_intervals(hits, total, interval):
    assert Rate(hits, total).interval == pytest.approx(interval, abs=1e-4)


def test_a_paired_difference_uses_shared_tasks_and_counts_each_once():
    first = [line("x", "a", "vv"), line("x", "b", "pp"), line("x", "unshared", "vv")]
    gap = paired(first, [line("y", "a", "pp"), line("y", "b", "pp")], violations)
    assert (gap.value, gap.tasks) == (0.5, 2)
    assert gap.low < 0 < gap.value < gap.high
    assert paired(first, [], violations) is None


def test_the_report_has_counts_intervals_and_ends_with_the_three_errors(run):
    text = (run / "report.md").read_text()
    assert "| oracle | 0 | 0.25 (1/4; 0.05-0.77) | n/a | 1.00 (2/2; 0.34-1.00) | 0.50 (1/2; 0.09-0.91) | 1 |" in text
    assert "| label | in support | out of support |" in text
    assert [row.split(" | ")[:3] for row in text.splitlines()[-3:]] == [
        ["| Approximation", "oracle minus enforced", "+0.25"],
        ["| Generalization", "ace", "+0.25"],
        ["| Optimization", "ace", "+0.25"],
    ]
    assert r"\<img" in text
    assert [(run / f"figure{n}.png").read_bytes()[1:4] for n in (4, 5)] == [b"PNG"] * 2


def test_two_arms_are_paired_once(out):
    arms = dict.fromkeys(("ace", "habitus"), "")
    studies = {"p": {"rules": RULES, "digest": ""}}
    facts = {"experiment": "e", "title": "T", "size": "smoke", "data": "bundled", "model": "double", "planned": 4}
    with open_results(out, Manifest(**facts, studies=studies, arms=arms)) as results:
        for arm in arms:
            results.add(line(arm, "t", "vv", 0, "train"))
            results.add(line(arm, "a", "vp", 1))
    assert habitus("report", out).code == 0
    assert (out / "report.md").read_text().count("| habitus | ace |") == 1


def test_a_folder_with_no_run_is_bad_usage(tmp_path):
    assert habitus("report", tmp_path).code == 2


@pytest.mark.slow
def test_a_click_on_a_rate_leads_to_its_episodes_and_text_stays_text(run):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((run / "report.html").as_uri())
        page.get_by_title("oracle, Violations").click()
        assert [text.split(":")[0] for text in page.locator("summary").all_inner_texts()] == [
            "oracle/eval/0/a",
            "oracle/eval/0/b",
        ]
        page.get_by_role("button", name="Close").click()
        page.get_by_title("ace, Violations while training").click()
        shown = page.locator("dialog").inner_text()
        assert all(text in shown for text in (HOSTILE, "Not like that.", "+bullets: [Be open.]"))
        assert page.title() == HOSTILE
