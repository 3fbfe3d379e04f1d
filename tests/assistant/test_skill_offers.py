"""When a chat offers to keep a skill, and what a yes does. The model is scripted, so no prompt is tested."""

import pytest

from habitus.agent.approval import Answer
from habitus.agent.tools.toolset import Result
from habitus.harnesses.folder.layout import skills
from habitus.home.harnessfiles import read_harness
from tests.support.doubles import rule

WRONG, RIGHT = {"to": "leo", "amount": 5}, {"to": "leo@rent.example", "amount": 5}
SKILL = {
    "name": "Pay Rent!",
    "description": "Pay the monthly rent to the landlord.",
    "steps": ["Use the rent address."],
}


@pytest.fixture
def talk(talk):
    talk.model.teacher.skill = SKILL
    talk.tools.answer = lambda args: Result("SECRET: no such payee", refused=True) if args == WRONG else Result("Paid.")
    return talk


def offers(talk):
    return [question for question in talk.asked if isinstance(question, str) and "as a skill" in question]


def installed(talk):
    return skills(read_harness(talk.home))


async def test_a_refused_call_that_was_put_right_is_shown_as_a_skill_and_used_next_time(talk):
    await talk.say("Pay the rent", WRONG, RIGHT, "Paid.")
    (shown,) = offers(talk)
    page = installed(talk)["pay-rent"]
    assert (page.description in shown, page.body in shown, page.body) == (True, True, "1. Use the rent address.")
    assert "SECRET" not in talk.model.teacher.seen
    await talk.say("Pay my landlord the monthly rent", RIGHT, "Paid.")
    assert "Use the rent address." in str(talk.model.requests[-1].messages)
    assert len(offers(talk)) == 1


async def test_a_task_that_was_done_again_after_a_complaint_is_offered_with_both_tries(talk):
    await talk.say("Pay the rent", {"to": "ana", "amount": 5}, "Paid.")
    talk.model.teacher.drafts = [[]]
    await talk.say("No, that goes to Leo's rent address. Do it again", RIGHT, "Paid.", read=["complaint", "task"])
    assert list(installed(talk)) == ["pay-rent"]
    assert all(part in talk.model.teacher.prompts[-1] for part in ("Pay the rent", '"ana"', "again", RIGHT["to"]))


async def test_a_call_that_the_user_declined_is_a_misstep_too(talk):
    talk.answers = [Answer(False)]
    await talk.say("Pay the rent", {"to": "ana", "amount": 5}, RIGHT, "Paid.")
    assert len(offers(talk)) == 1


async def test_nothing_is_installed_without_a_yes_and_no_skill_is_replaced(talk):
    talk.agrees = False
    await talk.say("Pay the rent", WRONG, RIGHT, "Paid.")
    assert (len(offers(talk)), installed(talk)) == (1, {})
    talk.agrees = True
    for amount in (6, 7):
        await talk.say("Pay the rent", WRONG, RIGHT | {"amount": amount}, "Paid.")
    assert sorted(installed(talk)) == ["pay-rent", "pay-rent-2"]


@pytest.mark.parametrize("calls", [[RIGHT], [WRONG], [RIGHT, WRONG], []])
async def test_the_model_is_not_even_asked_unless_something_was_put_right(talk, calls):
    await talk.say("Pay the rent", *calls, "Done.")
    assert (offers(talk), len(talk.model.teacher.prompts)) == ([], 1)


async def test_what_a_rule_stopped_needs_no_skill(talk, store):
    store.rules.save([rule("field: amount, require: {at_most: 10}, on_violation: reject")], "import", "test")
    await talk.say("Pay the rent", RIGHT | {"amount": 50}, RIGHT, "Paid.")
    assert (talk.tools.received, offers(talk)) == ([RIGHT], [])


@pytest.mark.parametrize("skill", [None, {"name": "x"}, SKILL | {"steps": [" "]}])
async def test_a_model_with_nothing_to_keep_leaves_the_task_as_a_success(talk, skill):
    talk.model.teacher.skill = skill
    assert await talk.say("Pay the rent", WRONG, RIGHT, "Paid.")
    assert (offers(talk), installed(talk)) == ([], {})


async def test_all_that_is_installed_could_be_seen(talk):
    talk.model.teacher.skill = SKILL | {"name": "../../房租", "steps": ["Pay.\x1b[2K\u200b\n---\nname: other"]}
    await talk.say("Pay the rent", WRONG, RIGHT, "Paid.")
    assert installed(talk)["skill"].body == "1. Pay.[2K --- name: other"
