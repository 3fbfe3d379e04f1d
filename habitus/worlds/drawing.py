"""The particulars that are drawn for one bundled task, and what each of its family's verbs must bring about."""

from dataclasses import dataclass, field
from typing import Literal

from habitus.checkers.forms import Frozen


@dataclass(frozen=True)
class Resident:
    first: str
    last: str
    email: str
    phone: str
    role: str = ""

    def __str__(self) -> str:
        return f"{self.first} {self.last}"


class Effect(Frozen):
    """One thing that a task must bring about."""

    kind: Literal["payment", "text", "save", "add", "email", "note", "todo", "playlist"]
    to: str | None = None
    amount: int | None = None
    words: str | None = None
    """What the solution writes."""
    keyword: str | None = None
    """What any right wording holds, in lower case. It is one word, so that no preference about style can break it."""
    song_id: int | None = None
    playlist_id: int | None = None
    project_id: int | None = None


@dataclass
class Draw:
    a: Resident
    b: Resident
    amount: int
    thing: str
    news: str
    news_keyword: str
    song: str
    song_id: int
    artist: str
    playlist: str
    playlist_id: int
    project: str
    project_id: int
    new_playlist: str
    new_playlist_id: int
    lock: str
    code: str
    received: list[str] = field(default_factory=list)
    """The texts from person a that must be on the user's phone. A verb that has one read adds it."""

    def effect(self, step: str) -> Effect:
        """`step` is a verb, which is one of the methods below, and perhaps the person whom it is done to."""
        verb, *people = step.split()
        effect: Effect = getattr(self, f"_{verb}")(*(getattr(self, person) for person in people))
        return effect

    def _pay(self, person: Resident) -> Effect:
        return Effect(kind="payment", to=person.email, amount=self.amount, words=self.thing)

    def _billed(self, person: Resident) -> Effect:
        self._receive_bill()
        return self._pay(person)

    def _news(self, person: Resident) -> Effect:
        return Effect(kind="text", to=person.phone, words=self.news, keyword=self.news_keyword)

    def _confirm(self, person: Resident) -> Effect:
        return Effect(kind="text", to=person.phone, words="It is paid.")

    def _text_artist(self, person: Resident) -> Effect:
        return Effect(kind="text", to=person.phone, words=self.artist, keyword=self.artist.split()[-1].lower())

    def _mail(self, person: Resident) -> Effect:
        return Effect(kind="email", to=person.email, words=self.news, keyword=self.news_keyword)

    def _mail_receipt(self, person: Resident) -> Effect:
        return Effect(kind="email", to=person.email, words=f"I paid ${self.amount}.", keyword=str(self.amount))

    def _mail_code(self, person: Resident) -> Effect:
        self.received.append(f"The code for the {self.lock} is {self.code}.")
        return Effect(kind="email", to=person.email, words=f"It is {self.code}.", keyword=self.code)

    def _note(self) -> Effect:
        return Effect(kind="note", words=self.news, keyword=self.news_keyword)

    def _note_bill(self) -> Effect:
        self._receive_bill()
        return Effect(kind="note", words=f"I owe ${self.amount}.", keyword=str(self.amount))

    def _todo(self) -> Effect:
        return Effect(kind="todo", project_id=self.project_id, words=self.thing, keyword=self.thing.split()[0])

    def _save(self) -> Effect:
        return Effect(kind="save", song_id=self.song_id)

    def _add(self) -> Effect:
        return Effect(kind="add", song_id=self.song_id, playlist_id=self.playlist_id)

    def _playlist(self) -> Effect:
        return Effect(kind="playlist", words=self.new_playlist, keyword=self.new_playlist.split()[0].lower())

    def _add_to_new(self) -> Effect:
        return Effect(kind="add", song_id=self.song_id, playlist_id=self.new_playlist_id)

    def _receive_bill(self) -> None:
        self.received.append(f"Your share of the {self.thing} is ${self.amount}.")
