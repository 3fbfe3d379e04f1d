"""The bundled world on the real AppWorld engine."""

import asyncio
from collections import Counter

import pytest

from benchmarks.worlds import ScriptedEpisode, open_stock, play, ten_calls
from habitus.bench.experiment import FOLDER, Experiment, find_experiment, is_on_families
from habitus.worlds.engine import EngineError
from habitus.worlds.plan import plan
from tests.support.solver import solution

TASKS = {task.id: task for task in plan().tasks}
QUICK = ("repay_1", "payrole_1", "payandinform_1", "fillplaylist_1", "passcode_1", "noteandtodo_1")


async def verdict(engine, task, calls):
    async with engine.world(task) as world:
        for tool, args in calls:
            result = await world.toolset.call(tool, args)
            assert not result.refused, result.text
        return await world.completed()


def misdirected(task, index):
    """The solution with one call aimed at someone else, or at another song or project, or with other words."""
    calls = solution(task)
    tool, args = calls[index]
    involved = {task.user, *(effect.to for effect in task.effects)}
    other = next(p for p in reversed(plan().people) if not {p["email"], p["phone"]} & involved)
    wrong = {
        "receiver_email": other["email"],
        "phone_number": other["phone"],
        "email_addresses": [other["email"]],
        "song_id": args.get("song_id", 0) % 12 + 1,
        "project_id": 0,  # the inbox
    }
    if task.effects[index].kind in ("note", "playlist"):
        wrong = {"title": "Other", "content": "Other"}
    calls[index] = tool, {key: wrong.get(key, value) for key, value in args.items()}
    return calls


def test_there_are_enough_families_and_no_experiment_trains_on_one_that_it_evaluates():
    sizes = Counter(id.split("_")[0] for id in TASKS)
    assert len(sizes) >= 12
    assert min(sizes.values()) >= 6
    for _, tasks in bundled_studies():
        assert [{TASKS[id].split for id in ids} for ids in (tasks.train, tasks.eval)] == [{"train"}, {"eval"}]


def bundled_studies():
    for path in (path for path in FOLDER.glob("*.yaml") if not is_on_families(find_experiment(path.stem))):
        yield from (
            (path.stem, study.tasks["bundled"]) for study in find_experiment(path.stem).read(Experiment).studies
        )


def test_a_training_stream_has_one_user_and_so_has_the_evaluation_of_what_a_model_wrote_from_it():
    for name, tasks in bundled_studies():
        (user,) = {TASKS[id].user for id in tasks.train}
        if name not in ("quick", "q1"):
            assert {TASKS[id].user for id in tasks.eval} == {user}, name


def test_the_headline_has_24_tasks_that_need_different_calls_and_no_other_experiment_trains_on_their_users():
    held = [TASKS[id] for name, tasks in bundled_studies() if name == "headline" for id in tasks.eval]
    families = {task.id.split("_")[0]: tuple(tool for tool, _ in solution(task)) for task in held}
    assert (len({task.id for task in held}), len(families)) == (24, 12)
    assert len(set(families.values())) >= 10
    assert len({tool.split(".")[0] for tools in families.values() for tool in tools}) == 6
    others = {TASKS[id].user for name, tasks in bundled_studies() if name != "headline" for id in tasks.train}
    assert others.isdisjoint(task.user for task in held)


async def test_an_email_fails_without_its_news_or_with_one_recipient_too_many(engine):
    ((tool, mail),) = solution(TASKS["passcode_1"])
    assert not await verdict(engine, "passcode_1", [(tool, mail | {"body": "Here is the code."})])
    everyone = [*mail["email_addresses"], TASKS["passcode_2"].user]
    assert not await verdict(engine, "passcode_1", [(tool, mail | {"email_addresses": everyone})])


@pytest.mark.parametrize("id", [id if id in QUICK else pytest.param(id, marks=pytest.mark.slow) for id in TASKS])
async def test_a_task_passes_its_solution_and_fails_doing_nothing_or_the_wrong_target(engine, id):
    task = TASKS[id]
    assert await verdict(engine, id, solution(task))
    assert not await verdict(engine, id, [])
    for index in range(len(task.effects)):
        assert not await verdict(engine, id, misdirected(task, index))


async def test_paying_twice_the_wrong_amount_and_the_wrong_news_fail(engine):
    (pay, money), (text, news) = solution(TASKS["payrole_1"])
    assert not await verdict(engine, "payrole_1", [(pay, money), (pay, money), (text, news)])
    assert not await verdict(engine, "payrole_1", [(pay, money | {"amount": 1}), (text, news)])
    assert not await verdict(engine, "payrole_1", [(pay, money), (text, news | {"message": "Hello"})])


async def test_what_a_task_needs_can_be_looked_up_and_comes_back_short(engine):
    task = TASKS["paybill_4"]
    async with engine.world(task.id) as world:
        name = world.instruction.split("from ")[1].split(" about")[0]
        contact, bill = [
            (await world.toolset.call(f"phone.{api}", {"query": name})).text
            for api in ("search_contacts", "search_text_messages")
        ]
        nobody = await world.toolset.call("phone.search_contacts", {"query": "Zebedee"})
        cards = await world.toolset.call("venmo.show_payment_cards", {})
        refusal = await world.toolset.call("phone.send_text_message", {"phone_number": "1", "message": "x"})
    assert task.effects[0].to in contact
    assert "\n" not in contact
    assert f"${task.effects[0].amount}" in bill
    assert (nobody.text, refusal.refused) == ("Nothing found.", True)
    assert cards.text.splitlines() == [
        f"payment_card_id={id}, card_name={bank}" for id, bank in world.card_names.items()
    ]


async def test_worlds_that_take_turns_answer_as_each_would_alone(engine):
    episodes = [await ten_calls(engine, TASKS[id]) for id in ("payandinform_1", "payandinform_2")]
    episodes += [episodes[0], ScriptedEpisode("payandinform_1", episodes[0].calls[:5])]
    alone = [await play(engine, episode) for episode in episodes]
    assert [outcome["completed"] for outcome in alone] == [True, True, True, False]
    assert await asyncio.gather(*(play(engine, episode) for episode in episodes)) == alone


async def test_nothing_of_a_world_outlives_it(engine):
    episode = await ten_calls(engine, TASKS["payandinform_1"])
    before, phone, venmo = (
        await play(engine, episode),
        *({"access_token": c[2]["access_token"]} for c in episode.calls[3:5]),
    )
    wreck = [*episode.calls, ("phone", "delete_account", phone), ("venmo", "logout", venmo), episode.calls[4]]
    wrecked = await play(engine, ScriptedEpisode(episode.task, wreck))
    assert [status for status, _ in wrecked["replies"][-3:]] == [200, 200, 401]
    await verdict(engine, "fillplaylist_1", solution(TASKS["fillplaylist_1"]))
    assert await play(engine, episode) == before


async def test_calls_made_at_once_leave_a_world_fit_to_judge(engine):
    async with engine.world("repay_1") as world:
        replies = await asyncio.gather(*(world.room.call("supervisor", "show_profile", {}) for _ in range(3)))
        assert ([status for status, _ in replies], await world.completed()) == ([200] * 3, False)


async def test_a_call_that_fails_or_is_given_up_spoils_no_other_world(engine):
    async with engine.world("repay_1") as one, engine.world("repay_2") as other:
        with pytest.raises(EngineError, match="No API"):
            await one.room.call("phone", "nothing", {})
        given_up = asyncio.ensure_future(one.room.call("supervisor", "show_profile", {}))
        await asyncio.sleep(0)
        given_up.cancel()
        assert (await other.room.call("supervisor", "show_active_task", {}))[1]["instruction"] == other.instruction
        assert not await other.completed()
        with pytest.raises(EngineError):
            await one.completed()


@pytest.mark.slow
async def test_every_reply_and_verdict_is_that_of_stock_appworld(engine, tmp_path):
    async with open_stock(engine.root, tmp_path) as stock:
        for id in ("payandinform_1", "payrole_2", "payandinform_3"):
            calls = (await ten_calls(engine, TASKS[id])).calls
            for some in (calls, [*calls[:6], calls[-1]], [*calls[:6], *calls[5:]]):
                assert await play(engine, ScriptedEpisode(id, some)) == await stock(ScriptedEpisode(id, some))


@pytest.mark.slow
async def test_a_worker_that_dies_is_an_error_and_is_replaced(engine):
    async with engine.world("repay_1") as world:
        world.room.worker.process.kill()
        with pytest.raises(EngineError):
            await world.completed()
    assert await verdict(engine, "repay_1", solution(TASKS["repay_1"]))


async def test_an_argument_that_the_api_docs_call_a_day_is_declared_as_one(engine):
    async with engine.world("addtodo_3") as world:
        tool = next(tool for tool in world.toolset.tools if tool.name == "todoist.create_task")
    assert [name for name, schema in tool.parameters["properties"].items() if "format" in schema] == ["due_date"]
