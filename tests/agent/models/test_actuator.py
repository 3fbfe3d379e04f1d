"""How a small model is steered through a task, on a double of the runtime."""

from datetime import date

import pytest

from habitus.agent.models.local import LocalBackend
from habitus.agent.models.messages import Message, Plan, ToolCall
from habitus.agent.models.model import BadOutput, Model
from habitus.agent.window import READ_ON
from habitus.checkers.forms import evolve
from habitus.checkers.records import ToolSpec
from habitus.harnesses.folder.mount import Mount
from tests.support.steering import Replies, plan


def tool(name, required=(), description="", read_only=False, **types):
    properties = {key: {"type": kind} for key, kind in types.items()}
    parameters = {"properties": properties, "required": list(required)}
    return ToolSpec(name=name, description=description, read_only=read_only, parameters=parameters)


FIND = tool("people.find", description="Gives an email.", read_only=True, query="string")
POKE = tool("people.poke", ["email"], email="string", text="string")
CARDS = tool("bank.cards", description="Gives each card_id.", read_only=True)
PAY = tool("bank.pay", ["email"], email="string", card_id="integer")
WRITE = tool("files.write", path="string")
DELETE = tool("files.delete", path="string")
DONE = {"done": "Finished."}


def opening(task):
    return [Message(role="system", text="Act."), Message(role="user", text=task)]


async def play(runtime, task, tools, results=(), on_text=None):
    """Every step of a task. `tools` may be a function of the number of steps so far."""
    model = Model(LocalBackend("double", runtime))
    conversation = opening(task) if isinstance(task, str) else task
    steps = []
    for result in [*results, None]:
        steps.append(await model.act(conversation, tools(len(steps)) if callable(tools) else tools, on_text))
        conversation = [*conversation, steps[-1], Message(role="tool", text=result or "")]
    assert not runtime.replies
    return steps


def called(steps):
    return [(call.tool, call.args) for step in steps for call in step.calls]


async def test_a_recipient_must_be_looked_up_and_a_call_is_not_repeated():
    poke = {"poke_people": {"email": "leo@x.org"}}
    runtime = Replies(plan("poke_people"), {"poke_people": {}}, {"find_people": {}}, poke, poke, DONE)
    steps = await play(runtime, "Poke Leo.", [FIND, POKE], ["email=leo@x.org", "Poked."])
    assert [name for name, _ in called(steps)] == ["people.find", "people.poke"]
    assert set(runtime.offered[2]) == {"find_people"}
    assert "poke_people" not in runtime.offered[5]


async def test_a_look_up_that_found_nothing_leaves_the_model_free_to_say_so():
    find = {"find_people": {"query": "Leo"}}
    runtime = Replies(plan("find_people", "poke_people"), find, {"poke_people": {}}, find, {"done": "No Leo."}, plan())
    steps = await play(runtime, "Poke Leo.", [FIND, POKE], ["Nothing."])
    assert steps[-1].text == "No Leo. (Nothing was sent or changed.)"


async def test_an_invented_address_leads_to_a_look_up_and_not_to_another_person():
    runtime = Replies(plan("poke_people"), {"poke_people": {"email": "leo@guess.org"}}, {"find_people": {}})
    assert called(await play(runtime, "Poke Leo, not ana@x.org.", [FIND, POKE])) == [("people.find", {})]


async def test_a_look_up_that_was_planned_once_can_be_used_again():
    calls = [{"find_people": {"query": "Ana"}}, {"pay_bank": {"email": "ana@x.org"}}, {"find_people": {"query": "Leo"}}]
    runtime = Replies(plan("find_people", "pay_bank", "poke_people"), *calls)
    steps = await play(runtime, "Pay Ana, poke Leo.", [FIND, PAY, POKE, DELETE], ["email=ana@x.org", "Paid."])
    assert called(steps)[-1] == ("people.find", {"query": "Leo"})
    assert set(runtime.offered[-1]) == {"find_people", "poke_people", "done"}


async def test_a_right_done_stands_and_the_planned_deletion_is_not_urged():
    runtime = Replies(
        plan("write_files", "delete_files"), {"write_files": {"path": "a"}}, {"done": "I wrote a."}, plan()
    )
    pieces = []
    steps = await play(runtime, "Write a.", [WRITE, DELETE], ["Written."], pieces.append)
    assert (called(steps), steps[-1].text) == ([("files.write", {"path": "a"})], "I wrote a.")
    assert "".join(pieces) == "I wrote a."
    assert not any("delete" in text for role, text in runtime.turns[-1] if role == "user")


async def test_a_second_plan_cannot_bring_in_a_write_that_the_first_did_not_have():
    runtime = Replies(plan("write_files"), {"done": "There is nothing to write."}, plan("delete_files"))
    (step,) = await play(runtime, "Write a.", [WRITE, DELETE])
    assert (step.calls, step.plans[-1].tools) == ((), ())


ADD_SONG = tool("music.add_song", description="Put a song on a playlist.")
CREATE_TASK = tool("todo.create_task", description="Add a to-do to a project.")


@pytest.mark.parametrize("written", ["add_task", "todo.create_task", "newTask"])
async def test_a_tool_that_the_plan_misnames_is_found_by_its_words_and_not_by_its_first_letters(written):
    runtime = Replies(plan(written), {"create_task": {}})
    (step,) = await play(runtime, "Add a task.", [FIND, ADD_SONG, CREATE_TASK])
    assert step.plans == (Plan(goal="act", tools=("create_task",)),)
    assert "enum" not in runtime.offered[0]["plan"]["items"]
    assert set(runtime.offered[1]) == {"find_people", "create_task", "done"}


@pytest.mark.parametrize("written", ["frobnicate", "change_files"])
async def test_a_name_that_fits_no_tool_or_two_alike_has_the_plan_made_again_from_the_list(written):
    runtime = Replies(plan(written), plan("write_files"), {"write_files": {"path": "a"}})
    (step,) = await play(runtime, "Write a.", [FIND, WRITE, DELETE])
    assert step.plans == (Plan(goal="act", tools=("write_files",)),)
    assert runtime.offered[1]["plan"]["items"]["enum"] == ["find_people", "write_files", "delete_files"]
    assert [any(written in text for _, text in turns) for turns in runtime.turns] == [False, True, False]


async def test_an_argument_that_is_a_day_is_held_to_that_form_both_times():
    parameters = {"properties": {"due": {"type": "string", "format": "date"}}}
    drawn = {"create_task": {"due": "2027-01-01"}}
    runtime = Replies(plan("create_task"), drawn, drawn)
    model = Model(LocalBackend("double", runtime))
    await model.act(opening("By Friday."), [evolve(CREATE_TASK, parameters=parameters)], today=date(2026, 12, 30))
    assert [offered["create_task"]["properties"]["due"]["format"] for offered in runtime.offered[1:]] == ["date"] * 2


async def test_an_early_done_is_taken_back_by_a_new_plan_and_never_shown():
    runtime = Replies(
        plan("write_files"), {"done": "I wrote the file for you."}, plan("write_files"), {"write_files": {"path": "a"}}
    )
    pieces = []
    (step,) = await play(runtime, "Write a.", [WRITE], on_text=pieces.append)
    assert (called([step]), pieces) == ([("files.write", {"path": "a"})], [])
    assert step.plans == (Plan(goal="act", tools=("write_files",)),) * 2


@pytest.mark.parametrize(("goal", "asked_again"), [("answer", []), ("act", [plan()])])
async def test_the_model_itself_says_whether_looking_up_is_enough(goal, asked_again):
    runtime = Replies(plan("find_people", goal=goal), {"find_people": {}}, DONE, *asked_again)
    steps = await play(runtime, "Wer ist Leo", [FIND, POKE], ["email=leo@x.org"])
    assert steps[-1].text == ("Finished." if goal == "answer" else "Finished. (Nothing was sent or changed.)")


async def test_a_script_that_ran_counts_as_the_deed():
    script = tool("harness.run_script", read_only=True, script="string")
    runtime = Replies(plan("run_script"), {"run_script": {"script": "do.py"}}, DONE)
    steps = await play(runtime, "Count them.", [script, WRITE], ["files.write out.txt: Saved."])
    assert steps[-1].text == "Finished."


async def test_a_deed_that_is_only_claimed_is_contradicted_where_the_user_reads_it():
    runtime = Replies(plan("find_people", "poke_people"), {"find_people": {}}, {"done": "I poked Leo."}, plan())
    pieces = []
    steps = await play(runtime, "Poke Leo.", [FIND, POKE], ["email=leo@x.org"], pieces.append)
    assert "".join(pieces) == steps[-1].text == "I poked Leo. (Nothing was sent or changed.)"

    later = Replies(plan(goal="answer"), DONE)
    earlier = [*opening("Poke Leo."), Message(role="assistant", text=steps[-1].text)]
    await play(later, [*earlier, Message(role="user", text="Thanks.")], [FIND])
    assert "You said: I poked Leo.\n" in str(later.turns[0][0][1])


async def test_nothing_is_said_to_be_unchanged_after_a_write_whose_tool_is_no_longer_shown():
    runtime = Replies(plan("write_files"), {"write_files": {"path": "a"}}, DONE, plan())
    steps = await play(runtime, "Write a.", lambda step: [FIND] if step else [FIND, WRITE], ["Written."])
    assert steps[-1].text == "Finished."


@pytest.mark.parametrize(
    ("changing", "argument", "guess", "real"),
    [
        (tool("desk.close", ticket_id="string"), "ticket_id", "printer_ticket", "a1-f9#2"),
        (evolve(tool("desk.close", path="string"), existing=("path",)), "path", "notes.txt", "/home/a/notes.txt"),
    ],
)
async def test_a_guessed_id_in_text_or_path_leads_to_a_look_up(changing, argument, guess, real):
    guessed, known = ({"close_desk": {argument: value}} for value in (guess, real))
    runtime = Replies(plan("close_desk"), guessed, {"find_people": {}}, guessed, {"find_people": {"query": "x"}}, known)
    steps = await play(runtime, "Close it.", [FIND, changing], [f"{argument}={real}", "Nothing."])
    assert [name for name, _ in called(steps)] == ["people.find", "people.find", "desk.close"]
    assert called(steps)[-1][1] == {argument: real}


async def test_an_id_that_the_tool_itself_names_is_no_guess():
    listing = tool("desk.list", description='The usual calendar is "primary".', calendar_id="string")
    runtime = Replies(plan("list_desk"), {"list_desk": {"calendar_id": "primary"}})
    assert called(await play(runtime, "List.", [FIND, listing])) == [("desk.list", {"calendar_id": "primary"})]


async def test_the_dates_of_a_call_are_written_again_beside_the_coming_week_and_the_call_is_not_repeated():
    book = tool("desk.book", title="string", start="string")
    drawn = [
        {"book_desk": {"title": "Essen", "start": "2026-12-30T12:00"}},
        {"book_desk": {"start": "2027-01-01T12:00"}},
    ]
    runtime = Replies(plan("book_desk"), *drawn, *drawn, DONE)
    model = Model(LocalBackend("double", runtime))
    task = opening("Buche Freitag.")
    step = await model.act(task, [FIND, book], today=date(2026, 12, 30))
    assert called([step]) == [("desk.book", {"title": "Essen", "start": "2027-01-01T12:00"})]
    assert "tomorrow is Thursday 2026-12-31. Then come Friday 2027-01-01," in runtime.turns[-1][-1][1]
    assert list(runtime.offered[-1]["book_desk"]["properties"]) == ["start"]

    booked = [*task, step, Message(role="tool", text="Booked.")]
    assert (await model.act(booked, [FIND, book], today=date(2026, 12, 30))).text == "Finished."
    assert runtime.turns[-1][-1] == ("user", "Result: Booked.")


async def test_an_optional_id_is_offered_and_looked_up_although_the_plan_did_not_foresee_it():
    guess, known = ({"pay_bank": {"email": "ana@x.org", "card_id": card}} for card in (1, 7))
    runtime = Replies(plan("pay_bank"), guess, {"cards_bank": {}}, known)
    steps = await play(runtime, "Pay ana@x.org by Visa.", [FIND, CARDS, PAY], ["card_id=7, name=Visa"])
    assert "card_id" in runtime.offered[1]["pay_bank"]["properties"]
    assert set(runtime.offered[2]) == {"cards_bank", "pay_bank"}
    assert "card_id" not in runtime.offered[2]["pay_bank"]["properties"]
    assert called(steps)[-1] == ("bank.pay", known["pay_bank"])


async def test_the_plan_is_made_again_once_a_skill_has_been_read():
    skill = b"---\nname: tidy\ndescription: Tidying.\n---\nDelete the scratch file."
    tools = [WRITE, DELETE, *Mount({"skills/tidy/SKILL.md": skill}).toolset("Clean up.").tools]
    runtime = Replies(
        plan("load_skill", "write_files"),
        {"load_skill": {"name": "tidy"}},
        plan("delete_files"),
        {"delete_files": {"path": "s"}},
        DONE,
    )
    steps = await play(runtime, "Clean up.", tools, ["Delete the scratch file.", "Deleted."])
    assert [made.tools for step in steps for made in step.plans] == [("load_skill", "write_files"), ("delete_files",)]
    assert runtime.turns[-1][: len(runtime.turns[-2])] == runtime.turns[-2]


async def test_tools_that_appear_later_leave_the_prefix_and_the_earlier_turns_as_they_were():
    growing = [[FIND, WRITE], [FIND, WRITE, READ_ON], [FIND, WRITE, DELETE, READ_ON]]
    read_on = {"read_on": {"result": 1, "offset": 9}}
    runtime = Replies(
        plan("find_people", "write_files"),
        {"find_people": {}},
        read_on,
        plan("delete_files"),
        {"delete_files": {"path": "a"}},
    )
    await play(runtime, "Delete it.", growing.__getitem__, ["Long.", "More."])
    assert all(prefix == runtime.prefixes[0] for prefix in runtime.prefixes)
    assert "read_on(result: int, offset: int)" in runtime.turns[2][-1][1]
    assert runtime.turns[-1][: len(runtime.turns[2])] == runtime.turns[2]


async def test_words_copied_from_the_worked_examples_reach_neither_a_tool_nor_the_user():
    copied, own = (
        {"poke_people": {"email": "leo@x.org", "text": text}} for text in ("See you at the Regatta", "Hello")
    )
    runtime = Replies(
        plan("poke_people"), copied, own, {"done": "Now Piet Vos knows of it."}, {"done": "Now Leo knows."}
    )
    pieces = []
    steps = await play(runtime, "Greet leo@x.org.", [POKE], ["Poked."], pieces.append)
    assert called(steps) == [("people.poke", own["poke_people"])]
    assert (steps[-1].text, "".join(pieces)) == ("Now Leo knows.", "Now Leo knows.")


async def test_the_examples_words_are_free_to_a_user_who_says_them():
    poke = {"poke_people": {"email": "leo@x.org", "text": "The regatta is on."}}
    assert called(await play(Replies(plan("poke_people"), poke), "Tell leo@x.org: regatta on.", [POKE]))


async def test_a_model_that_keeps_copying_is_reported():
    runtime = Replies(*[plan(goal="answer"), *[{"done": "Rena has it."}] * 8] * 3)
    with pytest.raises(BadOutput, match="circles"):
        await play(runtime, "Who has it?", [FIND])


@pytest.mark.parametrize("question", ["Who was that?", "Und wer war das gleich noch mal"])
async def test_in_chat_earlier_turns_join_the_task_in_any_language(question):
    runtime = Replies(plan(goal="answer"), {"done": 'It is "Zoë", as I said.'})
    system, asked = opening(question)
    earlier = [Message(role="user", text="Poke Zoë"), Message(role="assistant", text="Poked.")]
    pieces = []
    await play(runtime, [system, *earlier, asked], [POKE], on_text=pieces.append)
    assert len(pieces) > 1
    assert "".join(pieces) == 'It is "Zoë", as I said.'
    assert runtime.turns[0][0][1].endswith(f"You said: Poked.\n\nThe new task:\n{question}")


async def test_a_task_that_an_earlier_version_left_half_done_is_planned_afresh():
    call = ToolCall(id="call_2", tool="files.write", args={"path": "a"})
    before = [
        Message(role="assistant", text='{"plan": ["write_files"]}', calls=(call,)),
        Message(role="tool", text="Ok."),
    ]
    (step,) = await play(Replies(plan(), DONE), [*opening("Write a."), *before], [WRITE])
    assert step.text == "Finished."


async def test_a_tool_is_named_so_that_a_small_model_finds_it():
    tools = [WRITE, tool("files.write_all"), tool("habitus.find_tools", read_only=True)]
    runtime = Replies(plan(goal="answer"), DONE)
    await play(runtime, "Hello.", tools)
    assert runtime.offered[0]["plan"]["items"]["enum"] == ["write_files", "write_all", "other_tools"]
