"""Holds Socratic Skill Learning to its paper. The model is scripted, so nothing here says that a skill helps."""

import subprocess
import sys
from pathlib import Path

import pytest

from habitus.harnesses.evolution.socratic.course import Commit, SocraticMethod
from habitus.harnesses.folder import sandbox
from habitus.improve.families import FOLDER, read_family
from habitus.improve.methods import learn
from habitus.improve.trials import Exam, Solver
from tests.support.command import habitus
from tests.support.provider import Say, call, schema_of
from tests.support.roles import COPY, Roles

FAMILY = """
name: shout
goal: Write a greeting to the output file, loudly.
axes: [the greeting]
anchor: {task: Write a loud greeting to the output file., checks: [{file: out.txt, lines: [CHECKED]}]}
held_out: [{task: HELD OUT, checks: [{file: out.txt}]}]
"""
SCRIPTED = {"summary": "", "evidence": "", "instructions": [], "script_change": "Greet.", "arguments": ["A"]}


@pytest.fixture
def taught(write):
    family, beside = read_family(str(write("family.yaml", FAMILY).parent))

    async def taught(model, schedule, educator=None, **method):
        anchor = await Exam.of(family.anchor, beside, Solver(model, max_steps=50), None)
        return await learn(family.brief, anchor, SocraticMethod(schedule=schedule, **method), educator or model)

    return taught


async def test_the_educator_cannot_write_and_the_exam_sees_only_the_package(taught):
    student = Roles()
    educator = Roles(Review=lambda prompt: {"lesson": "WHISPER", "instructions": ["WHISPER"], "script": "WHISPER"})
    course = await taught(student, "fixed_window", educator)
    assert (list(educator.seen), len(course.scores)) == (["Review"], 3)
    assert "Educator: WHISPER" in student.seen["Commit"][1]
    assert b"WHISPER" not in course.package["SKILL.md"]
    last_step, exam = course.package["SKILL.md"].decode().splitlines()[-1], student.seen["solve"][-1]
    assert exam.endswith(f"output file.\nFiles: []\n\nMy preferences:\n{last_step}")
    assert not any(word in f"{student.seen} {educator.seen}" for word in ("CHECKED", "HELD OUT"))


async def test_a_fixed_window_reviews_every_ten_calls_with_one_follow_up_and_a_closing_review(taught):
    def lessons(prompt):
        return {"lesson": "Look again." if len(model.seen["Review"]) <= 5 else None}

    model = Roles(solve=lambda prompt: [("files.search", {"query": str(n)}) for n in range(12)], Review=lessons)
    course = await taught(model, "fixed_window", window=10)
    kinds = "".join(
        event[0] if event.startswith(("Educator", "A fresh")) else "s" if "->" in event else "c"
        for event in course.events
    )
    assert kinds.startswith("s" * 10 + "EcEc" + "ssc" + "EcEc" + "A")
    assert course.reviews == 6
    assert "Your Educator says: Look again." in model.seen["results"][9]


async def test_issue_guided_review_rests_when_the_anchor_passes_and_nothing_changes(taught):
    def commit(prompt):
        return {"instructions": ["Shout."], "summary": "", "evidence": ""}

    passing = await taught(
        Roles(solve=lambda prompt: [(COPY[0], COPY[1] | {"content": "CHECKED"})], Commit=commit), "issue_guided"
    )
    failing = await taught(Roles(Commit=commit), "issue_guided")
    assert (passing.scores, passing.reviews, failing.scores, failing.reviews) == ([1] * 3, 1, [0] * 3, 3)


async def test_an_issue_is_verified_by_a_change_and_a_pass_and_the_educators_view_is_bounded(taught):
    def solve(prompt):
        return [(COPY[0], COPY[1] | {"content": "CHECKED"})]

    once = iter([{"lesson": "Check the case."}])
    course = await taught(Roles(solve=solve, Review=lambda prompt: next(once, {"lesson": None})), "issue_guided")
    assert [issue.state for issue in course.issues.all] == ["verified"]
    course = await taught(model := Roles(Review=lambda prompt: {"lesson": "Again."}), "issue_guided")
    assert [(issue.parent, issue.state) for issue in course.issues.all][:2] == [(None, "open"), (1, "open")]
    assert (len(course.issues.all), model.seen["Review"][-1].count("Issue ")) == (5, 3)


@pytest.mark.parametrize(("schedule", "arrives"), [("fixed_window", True), ("issue_guided", True), ("post_hoc", False)])
async def test_a_lesson_arrives_during_a_try_of_two_calls_and_every_schedule_sees_every_call(taught, schedule, arrives):
    def solve(prompt):
        return [("files.search", {"query": f"try {len(model.seen['solve'])}"}), COPY]

    model = Roles(solve=solve, Review=lambda prompt: {"lesson": "Look again."})
    course = await taught(model, schedule)
    assert any("Your Educator says" in result for result in model.seen["results"]) == arrives
    assert bool(course.lessons_in_practice) == arrives
    searches = [event for event in course.events if "files.search" in event]
    assert len(searches) == 3
    times_shown = [sum(search in review for review in model.seen["Review"]) for search in searches]
    assert times_shown == [1, 1, 1] if schedule == "issue_guided" else times_shown[0] > times_shown[-1] > 0


async def test_the_best_package_is_kept_and_not_the_last(taught):
    steps = iter(["Mumble.", "Shout.", "Whisper."])

    def solve(prompt):
        return [(COPY[0], COPY[1] | {"content": "CHECKED" if "Shout." in prompt else "plain"})]

    model = Roles(solve=solve, Commit=lambda prompt: {"instructions": [next(steps)], "summary": "", "evidence": ""})
    course = await taught(model, "post_hoc")
    assert (course.scores, course.package["SKILL.md"].endswith(b"- Shout.\n")) == ([0, 1, 0], True)


async def test_an_early_stop_needs_a_pass_and_a_package_that_the_educator_has_seen(taught):
    def rounds(**roles):
        model = Roles(solve=lambda prompt: [(COPY[0], COPY[1] | {"content": "CHECKED"})], **roles)
        return taught(model, "post_hoc", early_stop=True)

    assert (await rounds()).scores == [1]
    assert (await rounds(Review=lambda prompt: {"lesson": "Not general."})).scores == [1] * 3
    assert (await taught(Roles(), "post_hoc", early_stop=True)).scores == [0] * 3


@pytest.mark.skipif(not sandbox.available(), reason="it needs bubblewrap")
@pytest.mark.parametrize("can_mend", [True, False])
async def test_a_script_is_taken_only_once_it_runs_and_is_mended_from_its_traceback(taught, can_mend):
    code = "import sys\nopen('out.txt', 'w').write(sys.argv[{}])"

    def commit(prompt):
        said = {"summary": "", "evidence": "", "instructions": ["Run it."]}
        return said | {"script_change": "Write the greeting.", "arguments": ["CHECKED"]}

    def script(prompt):
        return code.format(1 if can_mend and "IndexError" in prompt else 1 + len(model.seen["script"]))

    def solve(prompt):
        told = '{"script": "shout.py", "arguments": ["CHECKED"]}' in prompt
        return [("harness.run_script", {"script": "shout.py", "arguments": ["CHECKED"]})] if told else []

    model = Roles(solve=solve, Commit=commit, script=script)
    course = await taught(model, "post_hoc", rounds=1)
    if can_mend:
        assert (course.scores, sorted(course.package)) == ([1], ["SKILL.md", "scripts/shout.py"])
    else:
        assert (course.package, len(model.seen["script"])) == ({}, 3)
    assert ("+CHECKED" if can_mend else "IndexError") in model.seen["Review"][0]


@pytest.mark.skipif(not sandbox.available(), reason="it needs bubblewrap")
async def test_a_script_that_ignores_its_arguments_is_sent_back(taught):
    code = "import sys\nopen('out.txt', 'w').write({})"
    model = Roles(
        Commit=lambda prompt: SCRIPTED,
        script=lambda prompt: code.format("sys.argv[1]" if "any other arguments" in prompt else "'A'"),
    )
    course = await taught(model, "post_hoc", rounds=1)
    assert course.package["scripts/shout.py"].decode() == code.format("sys.argv[1]")


@pytest.mark.skipif(not sandbox.available(), reason="it needs bubblewrap")
async def test_a_script_is_written_as_plain_text_with_the_lesson_in_view(taught):
    code = r"import re, sys; print(re.sub(r'\d', '\n', sys.argv[1]))" + "\n"
    model = Roles(
        Commit=lambda prompt: SCRIPTED,
        Review=lambda prompt: {"lesson": "Mind the digits."},
        script=lambda prompt: f"Here it is:\n```python\n{code}```\nRun it so:\n```\nshout.py A\n```",
    )
    course = await taught(model, "post_hoc", rounds=1)
    assert course.package["scripts/shout.py"].decode() == code
    assert ["Mind the digits." in prompt for prompt in model.seen["script"]] == [False, True]


@pytest.mark.skipif(not sandbox.available(), reason="it needs bubblewrap")
@pytest.mark.parametrize(("small", "passes", "scripts"), [(True, True, 1), (True, False, 2), (False, True, 2)])
async def test_a_small_student_rewrites_a_script_that_runs_only_with_a_reason(taught, small, passes, scripts):
    model = Roles(
        solve=lambda prompt: [("files.write", {"path": "out.txt", "content": "CHECKED" if passes else "no"})],
        Commit=lambda prompt: SCRIPTED,
        Review=lambda prompt: {"lesson": None},
        script=lambda prompt: "import sys; print(sys.argv[1])",
    )
    model.small = small
    course = await taught(model, "post_hoc", rounds=2)
    assert course.scores == [passes] * 2
    assert len(model.seen["script"]) == scripts


@pytest.mark.skipif(not sandbox.available(), reason="it needs bubblewrap")
async def test_a_backend_written_for_the_first_release_gives_its_script_whole(taught):
    commit = Commit(instructions=["Run it."], summary="", evidence="", script="print('hello')")
    model = Roles(Commit=lambda prompt: commit.model_dump(exclude_unset=True))
    course = await taught(model, "post_hoc", rounds=1)
    assert course.package["scripts/shout.py"] == b"print('hello')"
    assert "script" not in Commit.model_json_schema()["properties"]


async def test_the_baselines(taught):
    student, expert = Roles(), Roles()
    assert (await taught(student, "expert", expert)).reviews == 0
    assert (len(expert.seen["Commit"]), student.seen["Commit"], len(student.seen["solve"])) == (3, [], 3)
    assert ((await taught(Roles(), "post_hoc")).reviews, (await taught(Roles(), "no_skill")).package) == (3, {})


@pytest.mark.parametrize(("advice", "installed"), [("Write CHECKED --- loudly: yes", True), ("Write nothing", False)])
@pytest.mark.slow
def test_a_learned_package_is_valid_and_is_used_only_if_it_does_no_worse(write, provider, tmp_path, advice, installed):
    def respond(request):
        if schema_of(request):
            return call("answer", instructions=[advice], summary="", evidence="", lesson=None)
        idle = len(request["messages"]) > 2 or "Write nothing" in request["messages"][1]["content"]
        return Say("Done.") if idle else call("write", path="out.txt", content="CHECKED")

    provider.respond = respond
    options = ["--model", "openai:test", "--json"]
    ran = habitus("skill", "learn", write("family.yaml", FAMILY).parent, "--out", tmp_path / "out", *options)
    assert ran.json["installed"] == installed
    subprocess.run([Path(sys.executable).with_name("agentskills"), "validate", tmp_path / "out" / "shout"], check=True)
    habitus("run", "Write a German greeting to the output file", "--workspace", tmp_path / "out", *options)
    assert (advice in provider.requests[-1]["messages"][1]["content"]) == installed


@pytest.mark.parametrize(("advice", "installed"), [("Write what is asked.", True), ("Always write ALPHA.", False)])
@pytest.mark.slow
def test_a_skill_that_passes_the_anchor_but_harms_other_cases_is_not_installed(write, provider, advice, installed):
    family = """
    name: word
    goal: Write a word to the output file.
    axes: [the word]
    anchor: {task: Write the word ALPHA to the output file., checks: [{file: out.txt, lines: [ALPHA]}]}
    held_out: [{task: Write the word OMEGA to the output file., checks: [{file: out.txt, lines: [OMEGA]}]}]
    """

    def respond(request):
        if schema_of(request):
            return call("answer", instructions=[advice], summary="", evidence="", lesson=None)
        word = "ALPHA" if "ALPHA" in request["messages"][1]["content"] else "OMEGA"
        return Say("Done.") if len(request["messages"]) > 2 else call("write", path="out.txt", content=word)

    provider.respond = respond
    ran = habitus("skill", "learn", write("family.yaml", family).parent, "--model", "openai:test", "--json")
    assert (ran.json["with_skill"], ran.json["installed"]) == (1, installed)
    assert ran.json["held_out"] == {"with_skill": installed, "without": 1}
    assert not any("OMEGA" in str(request) for request in provider.requests if schema_of(request))


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.iterdir()))
def test_each_bundled_family_has_five_held_out_cases_that_doing_nothing_fails(name):
    family, beside = read_family(name)
    assert len({repr(case) for case in family.held_out} - {repr(family.anchor)}) >= 5
    for case in (case for case in family.held_out if not case.world):
        assert not all(check.passes(case.tree(beside)) for check in case.checks)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("file: out.txt, lines", "file: ../out.txt, lines", "line 5 (anchor.checks[0].file)"),
        ("name: shout", "name: Shout it", "lower-case letters"),
        ("{task: HELD OUT, ", "{world: repay_1, ", "either `task` and `checks`, or only `world`"),
        ("{task: HELD OUT, ", "{task: x, folder: gone, ", "no folder gone"),
    ],
)
def test_a_family_that_is_wrong_says_where(write, old, new, said):
    ran = habitus("skill", "learn", write("family.yaml", FAMILY.replace(old, new)).parent)
    assert (ran.code, said in ran.err) == (2, True)
