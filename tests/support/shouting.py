"""A tiny task family, experiments on it, and a scripted model that does better once it is told to shout."""

from habitus.testing import _sample
from tests.support.provider import Say, call, schema_of
from tests.support.roles import preferring

FAMILY = """
name: shout
goal: Write a greeting to the output file.
axes: the greeting
anchor: &case {task: Write a greeting to the output file., checks: [{file: out.txt}, {file: out.txt, has: LOUD}]}
held_out: [*case, *case]
"""
EXPERIMENTS = {
    "refine": "arms: {base: {recursion: none}, parallel: {k: 2}}",
    "skill": "arms: {no_skill: {schedule: no_skill}, issue_guided: }",
}


def respond(request):
    schema = schema_of(request)
    if schema is None:
        content = "LOUD" if "Shout." in request["messages"][1]["content"] else "quiet"
        return Say("Done.") if len(request["messages"]) > 2 else call("write", path="out.txt", content=content)
    prompt = request["messages"][-1]["content"]
    answers = {
        "edits": [{"step": 1, "component": "memory", "content": "Shout."}],
        "instructions": ["Shout."],
        "script_change": "",
    }
    answers |= {"decisions": [{"verdict": "kept"}] * 4, "effects": ["helped"] * 4, "lesson": None}
    answers |= preferring("quiet")(prompt)
    return call("answer", **_sample(schema, schema) | answers)


def write_experiment(write, method):
    write("family.yaml", FAMILY)
    return write("e.yaml", f"name: e\nmethod: {method}\nfamilies: [.]\n{EXPERIMENTS[method]}")
