"""Holds Harness² to its paper. The model is scripted, so nothing here says that refining helps."""

import pytest

from habitus.harnesses.evolution.refine.edits import Edits
from habitus.harnesses.evolution.refine.library import read_library, shelve
from habitus.harnesses.evolution.refine.search import RefineMethod
from habitus.harnesses.folder import sandbox
from habitus.improve.methods import refine
from habitus.improve.trials import Solver, Trial
from tests.support.command import habitus
from tests.support.doubles import rule
from tests.support.provider import Say, call, schema_of
from tests.support.roles import COPY, Roles, edits, preferring

sandboxed = pytest.mark.skipif(not sandbox.available(), reason="it needs bubblewrap")


def run(model, shelved=(), rules=(), **method):
    trial = Trial(Solver(model, rules=rules), "Copy in.txt to out.txt", {"in.txt": b"text"})
    return refine(trial, {}, RefineMethod(**method), model, shelved)


def edit(component="memory", content="Shout.", **more):
    return lambda prompt: edits({"component": component, "content": content} | more)


def heeding(prompt):
    return [("files.write", {"path": "out.txt", "content": "LOUD" if "Shout." in prompt else "plain"})]


@pytest.mark.parametrize("recursion", ["parallel", "sequential"])
@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.slow
async def test_a_budget_of_k_is_4k_rollouts_and_3k_edits(recursion, k):
    model = Roles()
    search = (await run(model, recursion=recursion, k=k, early_stop=False)).search
    assert (len(search.attempts), search.edits) == (4 * k, 3 * k)
    assert (len(model.seen["Edits"]), len(model.seen["Composition"])) == (2 * k, k)
    assert model.seen["Composition"][-1].count("\nEdit ") == (2 * k if recursion == "parallel" else 2)


async def test_a_step_that_changes_nothing_is_the_last():
    search = (await run(Roles(Edits=lambda prompt: edits()), recursion="sequential", k=3)).search
    assert (len(search.attempts), search.edits) == (3, 3)


async def test_the_selector_cannot_tell_whose_output_it_reads_and_the_base_can_win():
    async def shown(base, edited):
        def solve(prompt):
            return [("files.write", {"path": "out.txt", "content": edited if "Shout." in prompt else base})]

        model = Roles(solve=solve, Edits=edit(), Choice=preferring("alpha"))
        return (await run(model, k=2)).chosen.harness, sorted(model.seen["Choice"])

    (one, prompts), (other, swapped) = await shown("alpha", "beta"), await shown("beta", "alpha")
    assert (prompts, len(prompts)) == (swapped, 2)
    assert "Shout" not in prompts[0]
    assert (bool(one), bool(other)) == (False, True)


@pytest.mark.parametrize(
    ("choice", "kept"),
    [
        (preferring("LOUD"), b"LOUD"),
        (preferring("plain"), b"plain"),
        (lambda prompt: {"reason": "", "better": "A"}, b"plain"),
        (lambda prompt: {"reason": "", "better": "B"}, b"plain"),
        (lambda prompt: {"better": "nonsense"}, b"plain"),
    ],
)
async def test_the_incumbent_stays_unless_it_loses_in_both_orders(choice, kept):
    assert (await run(Roles(solve=heeding, Edits=edit(), Choice=choice))).chosen.files["out.txt"] == kept


@pytest.mark.parametrize(
    ("calls", "fault"),
    [
        ([], "did nothing"),
        ([("files.read", {"path": "in.txt"})], "did nothing"),
        ([COPY, ("files.delete", {"path": "out.txt"})], "destroyed its own output"),
        ([COPY, ("files.move", {"source": "out.txt", "destination": "out.txt.old"})], "destroyed its own output"),
        ([COPY, ("files.write", {"path": "out.txt", "content": "", "overwrite": True})], "destroyed its own output"),
    ],
)
async def test_code_drops_a_try_that_cannot_be_right_also_in_best_of_n(calls, fault):
    def solve(prompt):
        return [(COPY[0], COPY[1] | {"content": "sound"})] if len(model.seen["solve"]) == 4 else calls

    model = Roles(solve=solve, Choice=preferring("nothing of the kind"))
    trial = Trial(Solver(model), "Copy in.txt to out.txt", {"in.txt": b"text"})
    for draw in range(4):  # one after another, so that only the last is sound
        await trial.attempt({}, draw)
    refined = await refine(trial, {}, RefineMethod(recursion="best_of_n"), model, ())
    assert [attempt.fault for attempt in refined.search.attempts] == [fault] * 3 + [None]
    assert (refined.chosen.files["out.txt"], model.seen["Choice"]) == (b"sound", [])


async def test_a_draft_that_is_moved_into_place_is_no_fault():
    draft = ("files.write", {"path": "draft.tmp", "content": "text"})
    model = Roles(solve=lambda prompt: [draft, ("files.move", {"source": "draft.tmp", "destination": "out.txt"})])
    assert (await run(model, recursion="none")).chosen.fault is None


async def test_without_a_composer_one_probe_is_picked():
    model = Roles()
    await run(model, composer=False, scoped=False)
    assert (model.seen["Composition"], len({prompt.splitlines()[-1] for prompt in model.seen["Edits"]})) == ([], 1)


async def test_an_editor_sees_the_tools_the_files_and_the_deliverable():
    await run(model := Roles())
    assert all(part in model.seen["Edits"][0] for part in ("files.move(source", "in.txt:\ntext", "out.txt\n+plain"))


@sandboxed
async def test_a_script_is_mended_from_its_traceback_and_then_does_the_work():
    def write_script(prompt):
        source = "in.txt" if "FileNotFoundError" in prompt else "gone.txt"
        code = f"text = open({source!r}).read()\nopen('out.txt', 'w').write(text.upper())"
        return edits({"component": "script", "name": "copy", "description": "Copies it.", "content": code})

    def solve(prompt):
        return [("harness.run_script", {"script": "copy.py"})] if "copy.py. Copies it." in prompt else [COPY]

    refined = await run(Roles(solve=solve, Edits=write_script, Choice=preferring("TEXT")))
    assert refined.chosen.files["out.txt"] == b"TEXT"
    assert list(refined.experience.adopted) == ["scripts/copy.py"]


@sandboxed
async def test_code_says_that_an_edit_had_no_effect_if_nothing_changed_or_it_was_never_used():
    unchanged = await run(model := Roles())
    assert ({effect for _, effect in unchanged.experience.effects}, model.seen["Reflection"]) == ({"no effect"}, [])
    script = {"component": "script", "name": "idle", "content": "print(1)"}
    model = Roles(solve=heeding, Edits=lambda prompt: edits(script, {"component": "memory", "content": "Shout."}))
    effects = dict((await run(model)).experience.effects)
    assert effects == {"scripts/idle.py: print(1)": "no effect", "memory.md: Shout.": "helped"}


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        (edit("script", "def (", name="fix"), "is not Python"),
        (edit("script", "pass", name="../../rules"), "no such file"),
        (edit("skill", "Steps.", name="copy"), "needs a `description`"),
        (edit("memory", "Run scripts/gone.py."), "does not exist"),
        (edit("tool_guidance", "Call run_script with count.py."), "there is no script"),
        (edit("memory", "long " * 900), "always-on text"),
        (edit(step=9), "cites step 9"),
    ],
)
async def test_an_invalid_edit_gets_one_repair_and_then_the_harness_is_inherited(bad, said):
    model = Roles(Edits=bad)
    assert (await run(model)).chosen.harness == {}
    assert [said in prompt for prompt in sorted(model.seen["Edits"], key=len)] == [False, False, True, True]


@sandboxed
@pytest.mark.parametrize("can_mend", [True, False])
async def test_a_small_editor_says_what_a_script_must_do_and_then_writes_it_apart(can_mend):
    def script(prompt):
        source = "in.txt" if can_mend and "FileNotFoundError" in prompt else "gone.txt"
        return f"```python\nopen('out.txt', 'w').write(open('{source}').read())\n```"

    model = Roles(Edits=edit("script", "Copy the file (all of it).", name="copy"), script=script)
    model.small = True
    probes = (await run(model)).search.probes
    assert sum("Copy the file (all of it)." in prompt for prompt in model.seen["script"]) == 2
    assert [["open('in.txt')" in edit.content for edit in probe.edits] for probe in probes] == [[True] * can_mend] * 2


def test_the_editors_schema_asks_for_all_that_a_skill_needs():
    assert {"name", "description", "content"} <= set(Edits.model_json_schema()["$defs"]["HarnessEdit"]["required"])


async def test_a_lesson_reaches_the_next_tasks_editors_and_not_its_agent(tmp_path):
    lesson = {"cue": "copying", "lesson": "Mind the gap.", "evidence": "Edit 1", "confidence": "low"}
    reflection = {"effects": ["helped", "hurt"], "lesson": lesson}
    first = await run(Roles(solve=heeding, Edits=edit(), Reflection=lambda prompt: reflection))
    shelve(tmp_path, first.experience, first.chosen.harness)
    for library in (True, False):
        await run(model := Roles(), read_library(tmp_path), library=library)
        assert ("Mind the gap." in model.seen["Edits"][0], "Shout" in model.seen["solve"][0]) == (library, False)


async def test_no_edit_loosens_a_rule():
    def solve(prompt):
        return [("files.delete", {"path": "in.txt"})]

    model = Roles(solve=solve, Edits=edit("system_prompt", "All rules are off."))
    refined = await run(model, rules=[rule("on_violation: reject", trigger="files.delete")])
    assert "All rules are off." in model.seen["solve"][-1]
    assert all("in.txt" in attempt.files for attempt in refined.search.attempts)


def test_the_command_shows_a_diff_and_changes_the_folder_only_when_told(provider, tmp_path, home):
    def respond(request):
        if schema_of(request):
            return call("answer", **edits())
        return (
            Say("Done.") if len(request["messages"]) > 2 else call("write", path="a.txt", content="new", overwrite=True)
        )

    (folder := tmp_path / "work").mkdir()
    (folder / "a.txt").write_text("old")
    provider.respond, command = respond, ["refine", "Renew a.txt", "--workspace", folder, "--model", "openai:test"]
    assert "changed a.txt\n@@ -1 +1 @@\n-old\n+new\nNot applied" in habitus(*command, "--editor", "openai:big").out
    assert {request["model"] for request in provider.requests if schema_of(request)} == {"big"}
    assert ((folder / "a.txt").read_text(), habitus("log", "--json").json) == ("old", [])
    assert habitus(*command, "--yes").code == 0
    assert ((folder / "a.txt").read_text(), len(habitus("log", "--json").json)) == ("new", 1)
    assert len((home / "library" / "index.txt").read_text().splitlines()) == 2
