"""`habitus skill`: learn a skill from a task family, and manage those that are installed."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from habitus.checkers.errors import InputError
from habitus.cli import terminal
from habitus.cli.terminal import Json, UsersModel, group, say, say_json, warn

app = group("Learn, list, add and remove skills.")


@app.command()
def learn(
    family: Annotated[str, typer.Argument(metavar="FAMILY", help="A folder with a family.yaml, or a bundled name.")],
    schedule: Annotated[
        Literal["issue_guided", "fixed_window", "post_hoc", "expert"], typer.Option(case_sensitive=False)
    ] = "issue_guided",
    model: UsersModel = None,
    educator: Annotated[str | None, typer.Option(metavar="MODEL", help="The teacher. By default, --model.")] = None,
    window: Annotated[int, typer.Option(min=1, max=1_000, help="How many calls pass before a review.")] = 2,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write the package to DIR/NAME.")] = None,
    as_json: Json = False,
) -> None:
    """Practise on a family's anchor case, and install the skill if it does no worse than none, there and on others."""
    from habitus.harnesses.evolution.socratic.course import SocraticMethod
    from habitus.harnesses.folder import sandbox, trees
    from habitus.harnesses.folder.layout import mounted
    from habitus.home import folders, harnessfiles
    from habitus.improve import methods
    from habitus.improve.families import read_family
    from habitus.improve.opening import open_parts
    from habitus.improve.trials import Exam, Solver
    from habitus.improve.vetting import HELD_OUT_CASES, vet

    read, beside = read_family(family)
    if out and (out / read.name).exists():
        raise InputError(f"--out: {out / read.name} exists. Choose another folder.")
    if not sandbox.available():
        warn(f"warning: {sandbox.OFF}")

    async def run() -> dict[str, Any]:
        cases = (read.anchor, *read.held_out[:HELD_OUT_CASES])
        parts = open_parts(folders.cache(), terminal.users_model(model), educator, any(case.world for case in cases))
        async with parts as (backend, teacher, engine):
            solver = Solver(backend, max_steps=30)
            anchor, *held_out = [await Exam.of(case, beside, solver, engine) for case in cases]
            taught = await methods.learn(read.brief, anchor, SocraticMethod(schedule=schedule, window=window), teacher)
            vetting = await vet(mounted(read.name, taught.package), anchor, held_out if taught.package else ())
        warn("\n".join(taught.events))
        if out and taught.package:
            trees.write_tree(out / read.name, taught.package)
        good = taught.package and vetting.is_passed
        path = harnessfiles.install(folders.home(), read.name, taught.package) if good else None
        facts = {"name": read.name, "installed": bool(path), "path": path, "rounds": taught.scores}
        scores = asdict(vetting.anchor) | {"held_out": asdict(vetting.held_out) if vetting.held_out else None}
        return (
            facts | scores | {"package": trees.as_text(taught.package), "educator_tokens": dict(taught.educator.usage)}
        )

    result = terminal.run_async(run())
    if as_json:
        return say_json(result)
    say(result["package"].get("SKILL.md", "The Student wrote no skill."))
    compared = [_scores("the anchor", result)]
    if result["held_out"]:
        compared.append(_scores("held-out cases", result["held_out"]))
    end = f"Installed in {result['path']}." if result["installed"] else "Not installed."
    return say(" ".join([*compared, end]))


def _scores(where: str, scores: dict[str, Any]) -> str:
    return f"On {where} it scores {scores['with_skill']:.2f}, and with no skill {scores['without']:.2f}."


@app.command("list")
def list_skills(as_json: Json = False) -> None:
    """Those that the assistant can load."""
    from habitus.harnesses.folder.layout import skills
    from habitus.home import folders
    from habitus.home.harnessfiles import read_harness

    found = {name: page.description for name, page in skills(read_harness(folders.home())).items()}
    if as_json:
        return say_json([{"name": name, "description": text} for name, text in found.items()])
    return say("\n".join(f"{name}\n  {text}" for name, text in found.items()) or "No skills.")


@app.command()
def add(folder: Annotated[Path, typer.Argument(metavar="DIR", resolve_path=True)], as_json: Json = False) -> None:
    """Install a copy of a folder with a SKILL.md."""
    from habitus.harnesses.folder.trees import read_tree
    from habitus.home import folders, harnessfiles

    if not (folder / "SKILL.md").is_file():
        raise InputError(f"{folder} holds no SKILL.md. Name the skill's own folder.")
    path = harnessfiles.install(folders.home(), folder.name, read_tree(folder))
    return say_json({"path": path}) if as_json else say(f"Installed in {path}.")


@app.command()
def remove(name: Annotated[str, typer.Argument(metavar="NAME")], as_json: Json = False) -> None:
    """Take one out of use. Its files are kept."""
    from habitus.home import folders, harnessfiles

    path = harnessfiles.remove(folders.home(), name)
    return say_json({"path": path}) if as_json else say(f"Moved to {path}. `habitus skill add` brings it back.")
