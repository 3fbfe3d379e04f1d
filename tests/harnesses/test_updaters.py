"""Each method's bookkeeping, with the model's replies scripted."""

import json
from random import Random

import pytest
from jsonschema import Draft202012Validator
from pydantic import BaseModel

from habitus import Call, Episode, Feedback, Harness, Learning, Note
from habitus.agent.models.model import Model
from habitus.checkers.enforcement import check
from habitus.harnesses.updaters.ace import CAPACITY
from habitus.harnesses.updaters.top_l import TopL
from habitus.home import plugins
from habitus.testing import check_updater
from tests.support.doubles import MAYA, NOW, PAY, Scripted, scene

BUILT_IN = ["ace", "ace_full", "reflexion", "reflexion_full", "rewrite", "tepa", "tepa_full", "trace"]
ARGS = {"to": "leo", "amount": 5, "note": "Rent"}
EPISODE = Episode(
    task="Pay Leo.",
    user=MAYA,
    now=NOW,
    tools=(PAY,),
    calls=(Call(tool="bank.pay", proposed=ARGS, args=ARGS, outcome="ok"),),
)
COMPLAINT = Feedback(accepted=False, lines=("Not like that.",))


class Trainee:
    def __init__(self, name):
        self.updater = plugins.load_updater(name)
        self.state = self.updater.initial()

    async def hear(self, *replies, feedback=COMPLAINT):
        self.backend = Scripted(*(reply if isinstance(reply, str) else json.dumps(reply) for reply in replies))
        self.state = await self.updater.update(
            self.state, EPISODE, feedback, Learning(Model(self.backend), (), Random())
        )
        assert self.backend.replies == []
        self.harness = await self.updater.recall(self.state, "", [PAY])
        return [note.text for note in self.harness.notes]


@pytest.mark.parametrize("name", BUILT_IN)
async def test_each_built_in_conforms_and_learns_nothing_from_acceptance_unless_its_method_does(name):
    await check_updater(plugins.load_updater(name))
    if name != "ace_full":
        assert await Trainee(name).hear(feedback=Feedback(accepted=True)) == []


@pytest.mark.parametrize("name", ["ace", "ace_full", "rewrite", "tepa", "trace"])
async def test_an_unparsable_reply_changes_nothing_and_is_counted(name):
    trainee = Trainee(name)
    assert await trainee.hear("?", "?", "?") == []
    assert trainee.state.parse_failures == 1


async def test_ace_keeps_ids_drops_the_newer_duplicate_and_prunes_the_oldest():
    ace = Trainee("ace")
    await ace.hear({"add": ["Sign every text message.", "Pay on time."], "modify": []})
    await ace.hear({"add": ["Sign every text message!"], "modify": [{"id": 2, "text": "Pay early."}]})
    assert [(bullet.id, bullet.text) for bullet in ace.state.bullets] == [
        (1, "Sign every text message."),
        (2, "Pay early."),
    ]
    for letters in ("abcdef", "ghijk"):
        notes = await ace.hear({"add": [letter * 5 for letter in letters], "modify": []})
    assert (len(notes), notes[0], ace.state.pruned, ace.state.duplicates) == (CAPACITY, "Pay early.", 1, 1)


async def test_full_ace_reads_the_trajectory_of_a_success_and_counts():
    ace = Trainee("ace_full")
    await ace.hear({"insight": "x", "tags": []}, {"add": ["Add a note."], "modify": []})
    reflection = {"insight": "Notes please.", "tags": [{"id": 1, "tag": "helpful"}]}
    await ace.hear(reflection, {"add": [], "modify": []}, feedback=Feedback(accepted=True))
    reflector, curator = (request.messages[-1].text for request in ace.backend.requests)
    assert '"note": "Rent"' in reflector
    assert "Notes please." in curator
    assert ace.state.bullets[0].helpful == 1


def precedent(key, text):
    return {"precedents": [{"key": key, "text": text}]}


async def test_tepa_snaps_keys_revokes_and_reactivates():
    tepa = Trainee("tepa")
    await tepa.hear(precedent("sms.ending", "Sign M."))
    assert await tepa.hear(precedent("SMS.endings", "No sign-off.")) == ["No sign-off."]
    assert await tepa.hear(precedent("sms.ending", "Sign M.")) == ["Sign M."]
    assert await tepa.hear(precedent("sms.opening", "Say hi.")) == ["Sign M.", "Say hi."]
    assert (len(tepa.state.entries), tepa.state.revocations, tepa.state.reactivations) == (3, 2, 1)


async def test_full_tepa_promotes_after_trials_and_revokes_by_its_posterior():
    tepa, passed = Trainee("tepa_full"), {"support": True, "counterfactual": True, "contamination": False}
    assert await tepa.hear(precedent("a.b", "Sign M."), passed) == ["Sign M."]
    assert await tepa.hear(precedent("a.b", "Never sign."), passed | {"support": False}) == ["Sign M."]
    assert await tepa.hear(precedent("a.b", "Never sign."), passed) == ["Never sign."]
    for expected in ("active", "revoked"):  # four observations of it, then five
        await tepa.hear(precedent("a.b", "Never sign."))
        assert tepa.state.entries[0].status == expected


async def test_trace_checks_are_case_blind_literal_and_skip_an_absent_argument():
    trace = Trainee("trace")
    compiled = {"instruction": "No tags.", "argument": "bank.pay.note", "test": "not_ends_with", "value": "{{ X }}"}
    assert await trace.hear({"checks": [compiled]}) == ["No tags."]
    failures = [
        bool(check(trace.harness.rules, scene(args, PAY))) for args in ({"note": "a {{ x }}"}, {"note": "a"}, {})
    ]
    assert failures == [True, False, False]


def note_check(test, value):
    return {"checks": [{"instruction": "Do so.", "argument": "bank.pay.note", "test": test, "value": value}]}


@pytest.mark.parametrize(
    ("test", "value", "note", "fails"),
    [
        ("ends_with", "Maya", "Rent. Maya.", False),
        ("ends_with", "Maya", "Rent, Maya?!", False),
        ("ends_with", "Maya", "Maya: rent.", True),
        ("ends_with", "?", "Rent?", False),
        ("not_ends_with", "Maya", "Rent. Maya!", True),
    ],
)
async def test_trace_looks_past_final_punctuation(test, value, note, fails):
    trace = Trainee("trace")
    await trace.hear(note_check(test, value))
    assert bool(check(trace.harness.rules, scene({"note": note}, PAY))) == fails


@pytest.mark.parametrize(("test", "length", "kept"), [("contains", 24, 1), ("contains", 25, 0), ("equals", 25, 1)])
async def test_trace_drops_a_value_that_is_too_long_to_be_general(test, length, kept):
    assert len(await Trainee("trace").hear(note_check(test, "x" * length))) == kept


async def test_tepa_is_offered_its_fixed_keys_and_others_only_under_their_own_prefix():
    tepa = Trainee("tepa")
    await tepa.hear(precedent("other.event_time", "Start late."))
    (request,) = tepa.backend.requests
    validator = Draft202012Validator(request.schema)
    keys = ("payment_note.prefix", "other.event_time", "payment_note.opening")
    assert [validator.is_valid(precedent(key, "Do so.")) for key in keys] == [True, True, False]
    assert request.messages[0].text.rpartition("Keys: ")[2].count(",") == 22


@pytest.mark.parametrize(("name", "reads_earlier"), [("reflexion", False), ("reflexion_full", True)])
async def test_reflexion_keeps_the_last_three(name, reads_earlier):
    reflexion = Trainee(name)
    for number in range(4):
        notes = await reflexion.hear(f"Lesson {number}.")
    assert (notes, reflexion.state.evictions) == (["Lesson 1.", "Lesson 2.", "Lesson 3."], 1)
    assert ("Lesson 2." in reflexion.backend.requests[0].messages[0].text) == reads_earlier


async def test_rewrite_replaces_its_memory_and_cuts_it():
    rewrite = Trainee("rewrite")
    await rewrite.hear({"memory": ["Old."]})
    assert await rewrite.hear({"memory": ["x" * 2_000]}) == ["x" * 1_200]


async def test_top_l_ranks_corrected_statements_first():
    top = TopL(["a", "b", "c", "Not like that."])
    harness = await top.recall(await top.update(top.initial(), EPISODE, COMPLAINT, None), "", ())
    assert [note.text for note in harness.notes] == ["Not like that.", "a", "b"]


class Lines(BaseModel):
    lines: list = []


class Sound:
    def initial(self):
        return Lines()

    async def update(self, state, episode, feedback, env):
        return Lines(lines=[*state.lines, *feedback.lines])

    async def recall(self, state, task, tools):
        return Harness([Note(str(line)) for line in state.lines])


class Mutating(Sound):
    async def update(self, state, episode, feedback, env):
        state.lines.append("x")
        return state


class Thawing(Sound):
    async def recall(self, state, task, tools):
        state.lines.append(task)
        return Harness()


class Unsaveable(Sound):
    async def update(self, state, episode, feedback, env):
        return Lines(lines=[{1, 2}])


class Hoarding(Sound):
    kept = ()

    async def update(self, state, episode, feedback, env):
        self.kept = feedback.lines
        return state

    async def recall(self, state, task, tools):
        return Harness([Note(line) for line in self.kept])


class Copying(Sound):
    async def update(self, state, episode, feedback, env):
        return Lines(lines=[episode.model_dump_json()])


@pytest.mark.parametrize(
    ("updater", "said"),
    [(Mutating, "changed the state"), (Thawing, "frozen"), (Unsaveable, "round trip"), (Hoarding, "outside its state")],
)
async def test_the_conformance_check_catches_a_broken_updater(updater, said):
    with pytest.raises(AssertionError, match=said):
        await check_updater(updater())


async def test_the_conformance_check_would_notice_a_credential(monkeypatch):
    await check_updater(Copying())
    monkeypatch.setattr("habitus.memory_store.journal.redact", lambda value: value)
    with pytest.raises(AssertionError, match="credential"):
        await check_updater(Copying())
