"""A model that plays each role of the self-improving methods from a script, and keeps what each was shown."""

import json
from collections import defaultdict

from habitus.agent.models.messages import Message, Reply, ToolCall, Usage

COPY = ("files.write", {"path": "out.txt", "content": "plain"})


def edits(*changes):
    return {"diagnosis": "", "edits": [{"step": 1} | change for change in changes]}


def preferring(word):
    """A selector that takes the result with this word in it."""

    def choose(prompt):
        a, _, b = prompt.partition("Result A:")[2].partition("Result B:")
        return {"reason": "", "better": "neither" if (word in a) == (word in b) else "A" if word in a else "B"}

    return choose


class Roles:
    """`solve` gives the calls for a prompt, and `script` gives text. The others answer by their schema's title."""

    name, max_tools, room = "roles", 64, 100_000
    small = False

    def __init__(self, **answers):
        self.seen = defaultdict(list)
        self.answers = {
            "solve": lambda prompt: [COPY],
            "Edits": lambda prompt: edits({"component": "memory", "content": self._new("Note")}),
            "Composition": lambda prompt: {"decisions": [{"verdict": "kept"}] * prompt.count("\nEdit ")},
            "Choice": lambda prompt: {"reason": "", "better": "neither"},
            "Reflection": lambda prompt: {"effects": ["helped"] * prompt.count("\nEdit "), "lesson": None},
            "Commit": lambda prompt: {
                "instructions": [self._new("Step")],
                "summary": "Wrote it.",
                "evidence": "It ran.",
            },
            "Review": lambda prompt: {"lesson": None},
        } | answers

    async def reply(self, request):
        usage = Usage(prompt=sum(len(message.text) for message in request.messages))
        if not (request.schema or request.tools):
            self.seen["script"].append(prompt := request.messages[-1].text)
            return Reply(Message(role="assistant", text=self.answers["script"](prompt)), usage)
        if request.schema:
            role, prompt = request.schema["title"], request.messages[-1].text
            self.seen[role].append(prompt)
            return Reply(Message(role="assistant", text=json.dumps(self.answers[role](prompt))), usage)
        prompt = "\n".join(message.text for message in request.messages[:2])
        done = [message.text for message in request.messages if message.role == "tool"]
        self.seen["results" if done else "solve"].append(done[-1] if done else prompt)
        calls = [ToolCall(id="c", tool=tool, args=args) for tool, args in self.answers["solve"](prompt)[len(done) :]]
        return Reply(Message(role="assistant", text="" if calls else "Done.", calls=tuple(calls[:1])), usage)

    def _new(self, word):
        return f"{word} {sum(map(len, self.seen.values()))}."
