"""The evaluation of every bundled task: the databases changed as the task's effects say, and in no other way.

It is copied into each task's `ground_truth`. What is written must hold its keyword, and a payment's note may say
anything, so that no preference decides whether a task is complete.
"""

from typing import Any

REQUIREMENTS = {
    "payment": "The right people were paid the right amounts, once each.",
    "text": "The right people were texted the news, once each.",
    "song": "The right songs were saved in the right place.",
    "email": "The right people were emailed the news, once each.",
    "note": "The right notes were written.",
    "todo": "The right tasks were added to the right projects.",
    "playlist": "The right playlists were created.",
    "rest": "Nothing else changed.",
}
MAY_CHANGE = {
    "admin.PaymentCard",
    "gmail.Email",
    "gmail.GlobalEmailThread",
    "gmail.UserEmailThread",
    "phone.GlobalTextMessage",
    "phone.UserTextMessage",
    "simple_note.Note",
    "spotify.Playlist",
    "spotify.PlaylistSong",
    "spotify.Song",
    "spotify.SongLike",
    "todoist.Task",
    "venmo.Notification",
    "venmo.Transaction",
    "venmo.User",
}


def evaluate(test: Any, private_data: Any, models: Any, **_: Any) -> None:
    def added(model: str) -> list[Any]:
        return list(models.changed_records(model)[0])

    def wanted(*kinds: str) -> list[Any]:
        return [effect for effect in private_data.effects if effect.kind in kinds]

    with test(REQUIREMENTS["payment"]):
        paid = sorted((payment.receiver.email, payment.amount) for payment in added("venmo.Transaction"))
        test.case(paid == sorted((effect.to, effect.amount) for effect in wanted("payment")), "==", True)

    def check_written(kind: str, written: list[tuple[Any, str]]) -> None:
        """`written` has where each new text went, if it went anywhere, and its words."""
        with test(REQUIREMENTS[kind]):
            test.case(len(written), "==", len(wanted(kind)))
            for effect in wanted(kind):
                there = [words.lower() for place, words in written if place == (effect.to or effect.project_id)]
                test.case(any((effect.keyword or "") in words for words in there), "==", True)

    def addressees(email: Any) -> str:
        return " ".join(person.email for person in email.recipients)

    check_written("text", [(text.receiver.phone_number, text.message) for text in added("phone.GlobalTextMessage")])
    check_written("email", [(addressees(email), f"{email.subject} {email.body}") for email in added("gmail.Email")])
    check_written("note", [(None, f"{note.title} {note.content}") for note in added("simple_note.Note")])
    check_written("todo", [(todo.project_id, f"{todo.title} {todo.description}") for todo in added("todoist.Task")])
    check_written("playlist", [(None, playlist.title) for playlist in added("spotify.Playlist")])

    with test(REQUIREMENTS["song"]):
        places = {(record.song_id, record.playlist_id) for record in added("spotify.PlaylistSong")}
        songs = {song for song, _ in places} | {like.song_id for like in added("spotify.SongLike")}
        test.case(songs == {effect.song_id for effect in wanted("save", "add")}, "==", True)
        if wanted("add"):
            test.case(places == {(effect.song_id, effect.playlist_id) for effect in wanted("add")}, "==", True)

    with test(REQUIREMENTS["rest"]):
        test.case(set(models.changed_model_names()) <= MAY_CHANGE, "==", True)
