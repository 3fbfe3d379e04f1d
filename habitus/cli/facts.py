"""`habitus facts`: the plain things that the assistant knows about you."""

from typing import Annotated

import typer

from habitus.cli.terminal import Json, group, say, say_json, some_text, user_store

app = group("List, search, add and forget facts.")


@app.command("list")
def list_facts(as_json: Json = False) -> None:
    """All of them."""
    with user_store() as store:
        _show(store.facts.all(), as_json)


@app.command()
def search(words: Annotated[str, typer.Argument(metavar="WORDS")], as_json: Json = False) -> None:
    """Those with any of these words, the best first."""
    with user_store() as store:
        _show(store.facts.search(some_text(words, "search", 1_000)), as_json)


@app.command()
def add(text: Annotated[str, typer.Argument(metavar="TEXT")], as_json: Json = False) -> None:
    """Remember something. In chat, just say it."""
    with user_store() as store:
        id = store.facts.add(some_text(text, "fact", 1_000))
    return say_json({"id": id}) if as_json else say(f"Noted, as fact {id}.")


@app.command()
def forget(id: Annotated[int, typer.Argument(metavar="ID", min=1, max=10**12)], as_json: Json = False) -> None:
    """Delete one."""
    with user_store() as store:
        store.facts.forget(id)
    return say_json({"forgotten": id}) if as_json else say(f"Forgot fact {id}.")


def _show(facts: dict[int, str], as_json: bool) -> None:
    if as_json:
        return say_json([{"id": id, "text": text} for id, text in facts.items()])
    return say("\n".join(f"{id}  {text}" for id, text in facts.items()) or "No facts.")
