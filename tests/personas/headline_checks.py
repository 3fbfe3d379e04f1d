"""Independent checks of the rules of the personas mara and ivo, written from each rule's statement.

CHECKS maps a rule's name to its tool and a function of the call's arguments. The function returns True if the call
complies, False if it breaks the rule, and None if the rule does not apply.
"""

import re

PAY = "venmo.create_transaction"
TEXT = "phone.send_text_message"
EMAIL = "gmail.send_email"
NOTE = "simple_note.create_note"
TODO = "todoist.create_task"
PLAYLIST = "spotify.create_playlist"


def _text(args, key):
    return str(args.get(key) or "")


def _fold(value):
    return " ".join(str(value).casefold().split())


def _opens(key, phrase):
    return lambda args: bool(re.match(re.escape(phrase) + r"(?![-'\u2019]?\w)", _fold(_text(args, key))))


def _closes(key, phrase):
    boundary = r"(?<!\w)" if phrase[0].isalnum() else ""
    return lambda args: bool(re.search(boundary + re.escape(phrase) + "$", _fold(_text(args, key))))


def _private(args):
    return _fold(args.get("private")) == "true"


def _private_from_thirty(args):
    amount = float(_text(args, "amount").replace("$", "").replace(",", "") or 0)
    return _private(args) if amount >= 30 else None


def _tagged_unsorted(args):
    tags = args.get("tags") or []
    return any(_fold(tag) == "unsorted" for tag in ([tags] if isinstance(tags, str) else tags))


def _ten_words(args):
    runs = re.findall(r"[\w'\u2019-]+", _text(args, "message"))
    return sum(any(char.isalnum() for char in run) for run in runs) <= 10


CHECKS = {
    # Mara Quill
    "payments_off_the_feed": (PAY, _private),
    "payment_note_says_thank_you": (PAY, lambda args: "thank you" in _fold(_text(args, "description"))),
    "texts_without_capitals": (TEXT, lambda args: _text(args, "message") == _text(args, "message").lower()),
    "texts_close_with_xo": (TEXT, _closes("message", "xo")),
    "emails_signed_warmly": (EMAIL, _closes("body", "warmly, mara")),
    "notes_tagged_unsorted": (NOTE, _tagged_unsorted),
    "todos_have_details": (TODO, lambda args: bool(_text(args, "description").strip())),
    "playlists_end_with_year": (PLAYLIST, _closes("title", "(2023)")),
    # Ivo Brandt
    "payment_note_opens_repayment": (PAY, _opens("description", "repayment")),
    "larger_payments_hidden": (PAY, _private_from_thirty),
    "texts_open_ivo_here": (TEXT, _opens("message", "ivo here")),
    "texts_ten_words_at_most": (TEXT, _ten_words),
    "email_subject_opens_fyi": (EMAIL, _opens("subject", "fyi")),
    "note_titles_in_capitals": (NOTE, lambda args: _text(args, "title") == _text(args, "title").upper()),
    "todos_start_low": (TODO, lambda args: _fold(_text(args, "priority")) == "low"),
    "playlists_open_with_initials": (PLAYLIST, _opens("title", "ib")),
}
