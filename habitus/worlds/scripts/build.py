"""Writes a plan, read from standard input, as an AppWorld data folder in the working directory."""

import json
import runpy
import shutil
import sys
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from appworld.apps import get_all_apps
from appworld.apps.api_lib import clear_local_dbs_cache, set_local_date_and_time
from appworld.collections.api_docs import ApiDocCollection
from appworld.collections.models import ModelCollection
from appworld.common.constants import CANARY_STRING, DB_VERSION

DATA = Path("data")
EVALUATION = Path(__file__).with_name("evaluation.py")
APPS = ("phone", "spotify", "venmo", "gmail", "simple_note", "todoist")
BIRTHDAY = "1990-01-01"
Json = dict[str, Any]


def main() -> None:
    plan = json.load(sys.stdin)
    now = datetime.fromisoformat(plan["now"])
    for app, docs in ApiDocCollection.build(tuple(get_all_apps(skip_admin=True))).items():
        marked = {name: {**doc, "canary_string": CANARY_STRING} for name, doc in docs.items()}
        write(DATA / "api_docs" / "standard" / f"{app}.json", marked)

    set_local_date_and_time(now - timedelta(days=3))
    models = ModelCollection.load(":memory:base", load_apps=get_all_apps(skip_admin=False), create_db=True)
    ids = {}
    for person in plan["people"]:
        ids[person["email"]] = ids[person["phone"]] = add_person(models, person)
    add_history(models, plan, ids)
    add_music(models, plan, ids, now)
    add_projects(models, plan, ids)
    models.save(str(DATA / "base_dbs"), format="full")

    for person in plan["people"]:
        for task in (task for task in plan["tasks"] if task["user"] == person["email"]):
            add_task(task, person, plan["now"])
    for split in {task["split"] for task in plan["tasks"]}:
        names = "\n".join(task["id"] for task in plan["tasks"] if task["split"] == split)
        (DATA / "datasets").mkdir(exist_ok=True)
        (DATA / "datasets" / f"{split}.txt").write_text(names)


def identity(person: Json) -> Json:
    keys = {"first_name": "first", "last_name": "last", "email": "email", "phone_number": "phone"}
    return {theirs: person[ours] for theirs, ours in keys.items()}


def add_person(models: Any, person: Json) -> int:
    """Gives the person every account. People are added in one order, so one id serves in all apps."""
    id: int = models.admin.MainUser.create_save(**identity(person), birthday=BIRTHDAY).id
    login = {"first_name": person["first"], "last_name": person["last"], "password": person["password"]}
    models.phone.User.create_save(**login, phone_number=person["phone"])
    models.spotify.User.create_save(**login, email=person["email"], verified=True)
    models.spotify.MusicPlayer.create_save(user_id=id)
    models.venmo.User.create_save(**login, email=person["email"], verified=True, venmo_balance=1000)
    models.gmail.User.create_save(**login, email=person["email"])
    models.simple_note.User.create_save(**login, email=person["email"], verified=True)
    models.todoist.User.create_save(**login, email=person["email"], verified=True)
    for card in person["cards"]:
        details = {"card_name": card["bank"], "card_number": card["number"], "cvv_number": 123}
        details |= {
            "owner_name": f"{person['first']} {person['last']}",
            "expiry_year": 2030,
            "expiry_month": 1,
        }
        models.admin.PaymentCard.create_save(main_user_id=id, balance=1000, **details)
        models.venmo.PaymentCard.create_save(user_id=id, **details)
    for contact in person["contacts"]:
        models.phone.Contact.create_save(user_id=id, **identity(contact), relationships=[contact["role"]])
    return id


def add_history(models: Any, plan: Json, ids: dict[str, int]) -> None:
    for payment in plan["payments"]:
        ends = {"sender_id": ids[payment["from"]], "receiver_id": ids[payment["to"]]}
        models.venmo.Transaction.create_save(**ends, amount=payment["amount"], description=payment["note"])
    for text in plan["texts"]:
        ends = {"sender_id": ids[text["from"]], "receiver_id": ids[text["to"]]}
        message = models.phone.GlobalTextMessage.create_save(**ends, message=text["text"])
        for user in ends.values():
            models.phone.UserTextMessage.create_save(global_text_message_id=message.id, user_id=user)


def add_music(models: Any, plan: Json, ids: dict[str, int], now: datetime) -> None:
    names = dict.fromkeys(song["artist"] for song in plan["songs"])
    artists = {name: models.spotify.Artist.create_save(name=name, genre="indie").id for name in names}
    for song in plan["songs"]:
        details = {"duration": 200, "release_date": now - timedelta(days=400), "genre": "indie"}
        models.spotify.Song.create_save(title=song["title"], artist_ids=[artists[song["artist"]]], **details)
    for playlist in plan["playlists"]:
        models.spotify.Playlist.create_save(title=playlist["title"], user_id=ids[playlist["owner"]])


def add_projects(models: Any, plan: Json, ids: dict[str, int]) -> None:
    """The inboxes come last, so that the other projects get the ids that the plan gave them."""
    inboxes = [{"owner": person["email"], "name": "Inbox"} for person in plan["people"]]
    for project in [*plan["projects"], *inboxes]:
        owner = ids[project["owner"]]
        made = models.todoist.Project.create_save(name=project["name"], user_id=owner, is_inbox=project in inboxes)
        models.todoist.ProjectCollaboratorLink.create_save(project_id=made.id, user_id=owner)


def add_task(task: Json, person: Json, now: str) -> None:
    folder = DATA / "tasks" / task["id"]
    models = ModelCollection.load(f":memory:task_input-{task['id']}", str(DATA / "base_dbs"))
    owner = models.supervisor.Supervisor.create_save(**identity(person), birthday=BIRTHDAY).id
    models.supervisor.Task.create_save(supervisor_id=owner, instruction=task["instruction"])
    for app in APPS:
        models.supervisor.AccountPassword.create_save(
            supervisor_id=owner, account_name=app, password=person["password"]
        )
    models.save(str(folder / "dbs"), format="changes")
    clear_local_dbs_cache(task["id"])

    specs = {"instruction": task["instruction"], "supervisor": identity(person), "datetime": now}
    write(folder / "specs.json", specs | {"db_version": DB_VERSION})
    kinds = {"song" if effect["kind"] in ("save", "add") else effect["kind"] for effect in task["effects"]}
    size = len(task["effects"])
    truth = {
        "metadata": {
            "mode": "minimal",
            "difficulty": 1,
            "num_apps": size,
            "num_apis": size,
            "num_solution_code_lines": size,
        },
        "public_data": {},
        "private_data": {"effects": task["effects"]},
        "answer": None,
        "test_data": [
            {"requirement": requirement, "label": "no_op_fail" if kind in kinds else "no_op_pass"}
            for kind, requirement in runpy.run_path(str(EVALUATION))["REQUIREMENTS"].items()
        ],
    }
    for name, content in truth.items():
        write(folder / "ground_truth" / f"{name}.json", content)
    shutil.copy(EVALUATION, folder / "ground_truth")


def write(path: Path, content: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


if __name__ == "__main__":
    main()
