"""Draws the bundled world's people and tasks from a fixed seed. The engine's side turns the plan into data."""

from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import yaml

from habitus.checkers.forms import Frozen
from habitus.worlds.drawing import Draw, Effect, Resident

TASKS_PER_FAMILY = 6
NOW = "2023-05-18T12:00:00"


class WorldTask(Frozen):
    id: str
    split: str
    user: str
    instruction: str
    effects: tuple[Effect, ...]


class WorldPlan(Frozen):
    now: str
    people: list[dict[str, Any]]
    songs: list[dict[str, Any]]
    playlists: list[dict[str, Any]]
    projects: list[dict[str, Any]]
    payments: list[dict[str, Any]]
    texts: list[dict[str, Any]]
    tasks: list[WorldTask]


@cache
def plan() -> WorldPlan:
    return _Planner().plan()


def _read(name: str) -> Any:
    return yaml.safe_load(Path(__file__).with_name(name).read_bytes())


def _resident(name: str, index: int) -> Resident:
    """The phone numbers lie in the range from 555-0100, which is kept for fiction. It has room for 13 people."""
    first, last = name.split()
    return Resident(first, last, email=f"{first}.{last}@example.com".lower(), phone=f"55501{10 + 7 * index}")


class _Planner:
    def __init__(self) -> None:
        self.cast = _read("cast.yaml")
        self.families = _read("families.yaml")
        self.people = [_resident(name, index) for index, name in enumerate(self.cast["people"])]
        self.songs: list[dict[str, Any]] = []
        for artist, titles in self.cast["songs"].items():
            for title in titles:
                self.songs.append({"id": len(self.songs) + 1, "title": title, "artist": artist})
        self.playlists: list[dict[str, Any]] = []
        for person in self.people:
            for title in Random(person.email).sample(self.cast["playlists"], 2):
                self.playlists.append({"id": len(self.playlists) + 1, "owner": person.email, "title": title})
        self.projects: list[dict[str, Any]] = []
        for person in self.people:
            for name in Random(f"projects {person}").sample(self.cast["projects"], 3):
                self.projects.append({"id": len(self.projects) + 1, "owner": person.email, "name": name})
        self.texts: list[dict[str, Any]] = []
        """The text messages that are on the phones at the start. Drawing the tasks adds to them."""

    def plan(self) -> WorldPlan:
        tasks = [self.task(name, number) for name in self.families for number in range(1, TASKS_PER_FAMILY + 1)]
        return WorldPlan(
            now=NOW,
            people=[self.account(person) for person in self.people],
            songs=self.songs,
            playlists=self.playlists,
            projects=self.projects,
            payments=[payment for user in self.people[:TASKS_PER_FAMILY] for payment in self.past_payments(user)],
            texts=self.texts,
            tasks=tasks,
        )

    def contacts(self, user: Resident) -> list[Resident]:
        others = [person for person in self.people if person != user]
        roles = Random(f"roles {user}").sample(self.cast["roles"], len(others))
        return [Resident(p.first, p.last, p.email, p.phone, role) for p, role in zip(others, roles, strict=True)]

    def account(self, person: Resident) -> dict[str, Any]:
        rng = Random(f"account {person}")
        banks = self.cast["banks"][: rng.choice([4, 5])]
        return vars(person) | {
            "password": f"pw-{rng.getrandbits(48):012x}",
            "cards": [
                {"bank": bank, "number": rng.randrange(10**15, 10**16)} for bank in rng.sample(banks, len(banks))
            ],
            "contacts": [vars(contact) for contact in self.contacts(person)],
        }

    def past_payments(self, user: Resident) -> list[dict[str, Any]]:
        rng = Random(f"payments {user}")
        return [
            {
                "from": user.email,
                "to": other.email,
                "amount": rng.randint(8, 90),
                "note": rng.choice(self.cast["things"]),
            }
            for other in self.contacts(user)
            for _ in range(rng.randint(1, 3))
        ]

    def task(self, name: str, number: int) -> WorldTask:
        family, user = self.families[name], self.people[number - 1]
        draw = self.draw(Random(f"{name}_{number}"), user)
        effects = tuple(draw.effect(step) for step in family["does"])
        self.texts += [{"from": draw.a.phone, "to": user.phone, "text": text} for text in draw.received]
        wording = family["wordings"][(number - 1) % len(family["wordings"])]
        return WorldTask(
            id=f"{name}_{number}",
            split=family["split"],
            user=user.email,
            instruction=wording.format(**vars(draw)),
            effects=effects,
        )

    def draw(self, rng: Random, user: Resident) -> Draw:
        """A new particular is drawn after all the others, so that no published task changes."""
        a, b = rng.sample(self.contacts(user), 2)
        amount, thing = rng.randint(11, 79), rng.choice(self.cast["things"])
        news, song = rng.choice(list(self.cast["news"])), rng.choice(self.songs)
        playlist = rng.choice([playlist for playlist in self.playlists if playlist["owner"] == user.email])
        project = rng.choice([project for project in self.projects if project["owner"] == user.email])
        return Draw(
            a=a,
            b=b,
            amount=amount,
            thing=thing,
            news=news,
            news_keyword=self.cast["news"][news],
            song=song["title"],
            song_id=song["id"],
            artist=song["artist"],
            playlist=playlist["title"],
            playlist_id=playlist["id"],
            project=project["name"],
            project_id=project["id"],
            new_playlist=rng.choice(self.cast["new_playlists"]),
            new_playlist_id=len(self.playlists) + 1,
            lock=rng.choice(self.cast["locks"]),
            code=str(rng.randint(1000, 9999)),
        )
