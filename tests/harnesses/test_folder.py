"""The eight components of a harness folder at run time, and the sandbox around two of them."""

import socket
from pathlib import Path

import pytest

from habitus.harnesses.folder import sandbox
from habitus.harnesses.folder.mount import Mount
from habitus.harnesses.folder.trees import from_text, write_tree
from habitus.improve.families import FOLDER
from habitus.improve.trials import Solver, Trial
from tests.support.command import habitus
from tests.support.doubles import rule
from tests.support.provider import DONE
from tests.support.roles import COPY, Roles

sandboxed = pytest.mark.skipif(not sandbox.available(), reason="it needs bubblewrap")
THEIRS = "\ufeff---\r\nname: pdf\r\ndescription: >\r\n  Fill in forms.\r\n"
THEIRS += "metadata: {version: 1.0}\r\nx-tool: y\r\n---\r\nSee references/a.md."


async def attempt(harness, *calls, rules=(), solve=None):
    model = Roles(solve=solve or (lambda prompt: calls))
    trial = Trial(Solver(model, rules=rules), "Tidy up", {"a.txt": b"a", "b.txt": b"b"})
    return await trial.attempt(from_text(harness), 0), model.seen


def script(name="do.py"):
    return "harness.run_script", {"script": name}


async def test_four_texts_are_always_on_and_a_skill_loads_on_demand():
    always = {f"{name}.md": f"From {name}." for name in ("system_prompt", "guardrails", "memory", "tool_guidance")}
    skill = {"skills/pdf/SKILL.md": THEIRS, "skills/pdf/references/a.md": "Details."}
    loads = [("harness.load_skill", {"name": "pdf"} | file) for file in ({}, {"file": "references/a.md"})]
    _, seen = await attempt(always | skill, *loads)
    assert all(text in seen["solve"][0] for text in [*always.values(), "Fill in forms."])
    assert ("See references" in seen["solve"][0], seen["results"]) == (False, ["See references/a.md.", "Details."])


@pytest.mark.parametrize(("description", "cued"), [("Fill in forms.", False), ("Tidy a folder.", True)])
async def test_every_skill_is_listed_but_only_one_near_the_task_is_urged(description, cued):
    done, seen = await attempt({"skills/a/SKILL.md": f"---\nname: a\ndescription: {description}\n---\nBody."})
    assert f"- a: {description}" in seen["solve"][0]
    assert any("Call load_skill" in note for note in done.notes) == cued


def test_a_short_skill_that_fits_is_loaded_however_many_long_ones_fit_better():
    page = "---\nname: {}\ndescription: {}\n---\n{}".format
    tree = {f"skills/a{n}/SKILL.md": page(f"a{n}", "Sort old tax files.", "Long. " * 999) for n in range(25)}
    tree["skills/z/SKILL.md"] = page("z", "Sort tax files.", "By year.")
    assert "By year." in Mount(from_text(tree)).notes("Sort my old tax files")


@sandboxed
@pytest.mark.parametrize(("task", "cued"), [("Sort my tax files", True), ("Call Leo", False)])
def test_a_skills_script_is_urged_only_with_its_skill(task, cued):
    tree = {"skills/tax/SKILL.md": "---\nname: tax\ndescription: Sort tax files.\n---\nBy year."}
    notes = Mount(from_text(tree | {"skills/tax/scripts/sort.py": "# Sorts them."})).notes(task)
    assert ("You can call run_script with sort.py. Sorts them." in notes) == cued


async def test_a_subagent_has_a_context_of_its_own_and_the_same_rules():
    def solve(prompt):
        helper = [COPY, ("files.delete", {"path": "a.txt"})]
        return helper if "You sweep." in prompt else [("harness.delegate", {"name": "sweeper", "task": "Sweep"})]

    harness = {"subagents/sweeper.md": "---\ndescription: Sweeps.\n---\nYou sweep."}
    done, seen = await attempt(harness, solve=solve, rules=[rule("", trigger="files.delete")])
    assert (sorted(done.files), "Tidy up" in seen["solve"][1]) == (["a.txt", "b.txt", "out.txt"], False)


@sandboxed
async def test_what_a_script_changes_goes_through_the_rules():
    code = "import os\nos.remove('a.txt'); os.rename('b.txt', 'c.txt'); open('d.txt', 'w').write('d'); print('swept')"
    done, seen = await attempt({"scripts/do.py": code}, script(), rules=[rule("", "keep", "files.delete")])
    assert done.files == {"a.txt": b"a", "c.txt": b"b", "d.txt": b"d"}
    assert seen["results"][0].startswith("swept")
    assert "Rule keep" in seen["results"][0]


@sandboxed
async def test_a_plugin_can_stop_a_write():
    code = "import json, sys\nif json.load(sys.stdin)['tool'] == 'files.delete': print('Move it instead.')"
    done, seen = await attempt({"plugins/keep.py": code}, ("files.delete", {"path": "a.txt"}), COPY)
    assert (sorted(done.files), "Move it instead." in seen["results"][0]) == (["a.txt", "b.txt", "out.txt"], True)


@sandboxed
async def test_a_script_that_oversteps_is_stopped_and_the_run_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "SECONDS", 2)
    monkeypatch.setenv("HABITUS_MAIL_PASSWORD", "secret")
    with socket.create_server(("127.0.0.1", 0)) as server:
        scripts = {
            "write": f"open({str(tmp_path / 'outside')!r}, 'w')",
            "connect": f"import socket; socket.create_connection({server.getsockname()}, 1)",
            "spin": "open('a.txt', 'w').close()\nwhile True: pass",
            "grow": "bytearray(2_000_000_000)",
            "peek": f"open({str(next(FOLDER.glob('*/family.yaml')))!r})",
            "secret": "import os; os.environ['HABITUS_MAIL_PASSWORD']",
        }
        harness = {f"scripts/{name}.py": code for name, code in scripts.items()}
        done, _ = await attempt(harness, *(script(f"{name}.py") for name in scripts), COPY)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert [call.outcome for call in done.run.calls] == ["refused"] * 6 + ["ok"]
    assert "stopped after 2 seconds" in done.run.results[2]
    assert (done.files["a.txt"], (tmp_path / "outside").exists()) == (b"a", False)


def test_with_no_sandbox_scripts_are_off_and_it_says_so(tmp_path, provider, monkeypatch):
    monkeypatch.setattr(sandbox, "available", lambda: False)
    write_tree(tmp_path / "h", {"scripts/do.py": b"pass"})
    provider.script = [DONE]
    ran = habitus("run", "Tidy", "--model", "openai:test", "--harness", tmp_path / "h")
    assert ("scripts and plugins are off" in ran.err, "run_script" in str(provider.requests)) == (True, False)


def test_someone_elses_skill_is_installed_unchanged_and_never_lost(tmp_path, home):
    write_tree(tmp_path / "pdf", package := {"SKILL.md": THEIRS.encode(), "assets/logo.png": b"\x89PNG\xff"})
    path = Path(habitus("skill", "add", tmp_path / "pdf", "--json").json["path"])
    assert {name: (path / name).read_bytes() for name in package} == package
    assert habitus("skill", "list").out == "pdf\n  Fill in forms.\n"
    assert (Path(habitus("skill", "remove", "pdf", "--json").json["path"]) / "SKILL.md").exists()
    (tmp_path / "pdf").rename(tmp_path / "forms")
    assert "must be the name of its folder" in habitus("skill", "add", tmp_path / "forms").err
