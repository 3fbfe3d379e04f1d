"""A scripted stand-in for the model behind the learner. It shows that the plumbing works, and nothing about prompts."""

import json
import re

import pytest

from habitus.agent.models.messages import Message, Reply, Usage

FIRST_NAME = "{{ user.first_name }}"


def example(tool, after=(), now=None, **args):
    circumstances = {"after": list(after), "now": now}
    return {"tool": tool, "args": args} | {key: value for key, value in circumstances.items() if value}


def operation(kind, words="", rule=None, affects=(), leaves=(), **more):
    calls = {"must_affect": list(affects), "must_not_affect": list(leaves)}
    return {"kind": kind, "words": words, "rule": rule, **calls, **more}


def sign(words, ending, prompt):
    """Ends the texts of whichever tool in the prompt sends them."""
    tool = re.search(r"\w+\.send_text\w*", prompt)[0]
    rule = {"name": "sign_texts", "trigger": tool, "field": "message", "require": {"ends_with": ending}}
    return operation("add", words, rule, [example(tool, message="Soon.")])


def pay(words, name, affects, tool="bank.pay", **rule):
    return operation("add", words, {"name": name, "trigger": tool, **rule}, [example(tool, **affects)])


def ask_above(words, tool, limit):
    rule = {"field": "amount", "require": {"at_most": limit}, "on_violation": "ask"}
    return pay(words, "ask_before_big_payments", {"amount": limit + 1}, tool, **rule)


PRIVATE = {"field": "private", "require": {"equals": True}}
KNOWN = {
    r"(?:sign|end) my texts with my (?:first )?name": lambda said, prompt: sign(said[0], FIRST_NAME, prompt),
    r'sign (?:my texts|them) "(\w+)"': lambda said, prompt: sign(said[0], said[1], prompt),
    r"should end with (\w+)": lambda said, prompt: sign(said[0], said[1], prompt),
    r"stop asking me before paying": lambda said, prompt: operation("revoke", said[0], target="ask_first"),
    r"ask me before paying": lambda said, prompt: pay(said[0], "ask_first", {}, on_violation="ask"),
    r"never pay more than (\d+)": lambda said, prompt: pay(
        said[0], "cap", {"amount": 10_000}, field="amount", require={"at_most": int(said[1])}
    ),
    r"keep my payments private|should have been private": lambda said, prompt: pay(said[0], "private", {}, **PRIVATE),
    r"make this one public": lambda said, prompt: operation("waive", said[0], target="private"),
    r"Venmo payment is over (\d+)": lambda said, prompt: ask_above(said[0], "venmo.create_transaction", int(said[1])),
}


def is_for_the_learner(schema):
    return bool(
        {"parts", "kind", "operations", "verdicts", "routines", "when", "outdated", "skill"}
        & set((schema or {}).get("properties", ()))
    )


class Teacher:
    """A backend that routes as `kinds` say, and gives `drafts` in order, each a list of operations.

    Without them it knows the few lessons in `KNOWN`, and takes any other message for a task. In the cross-check it
    gives what `judge` says of each call's line, and is otherwise unsure.
    """

    name, max_tools, room = "teacher", 64, 100_000
    small = False

    def __init__(self, *kinds, drafts=(), judge=lambda call: "unsure", language="en"):
        self.kinds = kinds
        self.drafts = list(drafts)
        self.judge = judge
        self.language = language
        self.prompts = []
        self.schedules = []
        """What it makes of a routine, in order. Each is a list of filled forms."""
        self.outdated = []
        """The ids of the facts that it takes a new one to contradict, or an error to raise."""
        self.skill = None
        """What it would keep of a task that was put right."""

    @property
    def seen(self):
        return "\n".join(self.prompts)

    async def reply(self, request):
        prompt = "\n".join(message.text for message in request.messages if message.role == "user")
        if request.alternatives:  # A small model is routed by the chances of its first token.
            label = self.answer({"properties": {"kind": {}}}, request.messages[-1].text)["kind"]
            return Reply(Message(role="assistant", text=label), Usage(), alternatives={label: 1.0})
        text = json.dumps(self.answer(request.schema, prompt)) if request.schema else "Noted."
        return Reply(Message(role="assistant", text=text), Usage())

    def answer(self, schema, prompt):
        self.prompts.append(prompt)
        asked = schema["properties"]
        if "verdicts" in asked:
            calls = re.findall(r"(?m)^(\d+)\. (.*)", prompt)
            return {"verdicts": [{"call": int(number), "verdict": self.judge(call)} for number, call in calls]}
        if "outdated" in asked:
            if isinstance(self.outdated, Exception):
                raise self.outdated
            return {"outdated": self.outdated}
        if "skill" in asked:
            return {"skill": self.skill}
        if "routines" in asked:
            return {"routines": self.schedules.pop(0)}
        if "when" in asked:
            return self.schedules.pop(0)[0]
        if "operations" in asked:
            return {"language": self.language, "operations": self._draft(prompt)}
        kinds = self.kinds or self._kinds(_message(prompt))
        if "kind" in asked:
            return {"kind": kinds[0] if len(kinds) == 1 else "both"}
        return {"parts": [kind if isinstance(kind, dict) else {"kind": kind} for kind in kinds]}

    def _kinds(self, message):
        is_known = any(re.search(pattern, message, re.IGNORECASE) for pattern in KNOWN)
        return ["rule"] if self.drafts or is_known else ["task"]

    def _draft(self, prompt):
        if self.drafts:
            return self.drafts.pop(0)
        for pattern, write in KNOWN.items():
            if said := re.search(pattern, _message(prompt), re.IGNORECASE):
                return [write(said, prompt)]
        return pytest.fail(f"The teacher was not scripted for a request that ends: {prompt[-400:]}")


def _message(prompt):
    """The user's message, which ends a prompt as a JSON string."""
    last = prompt.splitlines()[-1].removeprefix("The message: ")
    return json.loads(last) if last.startswith('"') else last
