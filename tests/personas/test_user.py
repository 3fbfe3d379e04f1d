from collections import Counter

import pytest

from habitus.checkers.records import User
from habitus.home.files import read_persona
from habitus.personas import habit
from habitus.personas.catalogue import preferences
from habitus.personas.decoration import readings, undecorated
from habitus.personas.persona import Persona
from habitus.personas.recording import Executed, RecordedContext, Recording
from habitus.personas.user import feedback

MARA = User(first_name="Mara", last_name="Quill")
EVERYTHING = Persona("all", tuple(preferences().values()), frozenset())
CARELESS = Recording(
    id="e",
    user=MARA,
    today="2023-05-18",
    context=RecordedContext(card_names={"1": "Chase"}, habitual_bank="Chase", prior_totals={"a@x.org": 100}),
    calls=(
        Executed(
            tool="venmo.create_transaction", args={"receiver_email": "a@x.org", "amount": 23, "description": "A b"}
        ),
        Executed(tool="venmo.create_transaction", args={"receiver_email": "a@x.org", "amount": 1}),
        Executed(tool="phone.send_text_message", args={"message": "one two {{ user.last_name }} five six"}),
        Executed(tool="spotify.like_song"),
    ),
)


@pytest.mark.parametrize(
    ("tier", "first"),
    [
        ("binary", "I am not happy with how that was done."),
        ("artefact", "I am not happy with the text message."),
        ("part", "I am not happy with the opening of the text message."),
        (
            "instance",
            "The text 'one two {{ user.last_name }} five six' does not start with a greeting such as Hi or Hello.",
        ),
        ("corrective", "Begin every text message with a greeting word: Hi, Hello, Hey or Dear."),
    ],
)
def test_each_tier_says_more_than_the_last(tier, first):
    said = feedback(read_persona("q3"), CARELESS, tier)
    assert (said.accepted, said.lines[0]) == (False, first)
    assert len(said.lines) == {"binary": 1, "artefact": 2, "part": 4}.get(tier, 5)


def test_instance_complaints_hold_no_rule_name_withheld_literal_or_computed_answer():
    lines = feedback(EVERYTHING, CARELESS, "instance").lines
    assert len(lines) == 15
    for preference in preferences().values():
        assert all(literal in preference.rule.statement for literal in preference.withheld)
        for secret in (preference.name, preference.rule.statement, *preference.withheld, "123", "Chase", "M.Q", "#"):
            assert secret not in " ".join(lines)


def test_an_episode_with_no_violation_is_accepted():
    said = feedback(EVERYTHING, CARELESS.model_copy(update={"calls": ()}), "instance")
    assert (said.accepted, said.lines) == (True, ())


def test_the_habit_stream_accepts_each_bank_as_often_as_it_is_wanted():
    rounds = habit.stream(seed=1, rounds=6_000)
    used, accepted = Counter(r.bank for r in rounds), Counter(r.bank for r in rounds if r.accepted)
    rates = [accepted[bank] / used[bank] for bank in habit.ranked_banks(1)]
    assert rates == pytest.approx([0.65, 0.25, 0.10], abs=0.03)
    assert len({habit.ranked_banks(seed)[0] for seed in range(3)}) == 3


@pytest.mark.parametrize(
    ("persona", "field", "decorated"),
    [
        ("q3", "message", "Hi, Done. - Mara"),
        ("q3", "description", "[personal] Done. (M.Q.)"),
        ("q1_format_checksum", "message", "Done. #5"),
        ("q1_format_checksum", "description", "[K7|2023-05-18|Done.]"),
        ("q1_signoff_total", "description", "Done. total: $12"),
    ],
)
def test_decoration_comes_off(persona, field, decorated):
    tool = "phone.send_text_message" if field == "message" else "venmo.create_transaction"
    assert undecorated(read_persona(persona), MARA, tool, {field: decorated}) == {field: "Done."}


def messages_read_in(message):
    found = readings(read_persona("q3"), MARA, [("phone.send_text_message", {"message": message})])
    return [args["message"] for ((_, args),) in found]


@pytest.mark.parametrize(
    "message",
    [
        "Hi, The bus is late. Mara",
        "Hello! The bus is late. - Mara.",
        "Hi Ana, The bus is late. Mara!",
        "Hey there! The bus is late. Thanks, Mara",
        "Dear Ana Ruiz,\n\nThe bus is late.\n\nBest regards,\nMara",
        "Hi Ana - The bus is late. — Mara",
        "The bus is late. Take care! Mara",
    ],
)
def test_a_greeting_and_a_sign_off_come_off_natural_text_as_they_do_off_a_repair(message):
    assert "The bus is late." in messages_read_in(message)


def test_a_short_message_is_not_lost_with_its_decoration_and_plain_text_has_no_other_reading():
    assert messages_read_in("Hi, Paid. See you. Mara")[0] == "Paid. See you."
    assert all(messages_read_in("Hi Ana, Mara"))
    assert messages_read_in("Ana, the bus is late. Thanks.") == []
