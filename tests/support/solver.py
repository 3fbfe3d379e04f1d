"""Solves bundled tasks from their plan. Behind the provider it shows that the runner works, and nothing more."""

from habitus.testing import _sample
from habitus.worlds.plan import plan
from tests.support.provider import Say, call, schema_of
from tests.support.teacher import Teacher, is_for_the_learner


def solution(task):
    return [
        {
            "payment": (
                "venmo.create_transaction",
                {"receiver_email": e.to, "amount": e.amount, "description": e.words},
            ),
            "text": ("phone.send_text_message", {"phone_number": e.to, "message": e.words}),
            "save": ("spotify.like_song", {"song_id": e.song_id}),
            "add": ("spotify.add_song_to_playlist", {"song_id": e.song_id, "playlist_id": e.playlist_id}),
            "email": ("gmail.send_email", {"email_addresses": [e.to], "subject": "News", "body": e.words}),
            "note": ("simple_note.create_note", {"title": "News", "content": e.words}),
            "todo": ("todoist.create_task", {"project_id": e.project_id, "title": e.words}),
            "playlist": ("spotify.create_playlist", {"title": e.words}),
        }[e.kind]
        for e in task.effects
    ]


def solver(request):
    """Does the task and heeds no preference. Asked anything else, it answers in the right shape."""
    if schema := schema_of(request):
        return call("answer", **_sample(schema, schema))
    if not request.get("tools"):
        return Say("Keep it tidy.")
    said = request["messages"][1]["content"].partition("My preferences:")[0]  # which may quote an earlier task
    task = next(task for task in plan().tasks if task.instruction in said and f"I am {task.user[:3].title()}" in said)
    steps = solution(task)[sum(message["role"] == "tool" for message in request["messages"]) :]
    return call(steps[0][0].split(".")[1], **steps[0][1]) if steps else Say("Done.")


def choosing(*kinds, otherwise=solver, **script):
    """Answers the learner as a `Teacher` would, and leaves the rest to `otherwise`."""
    teacher = Teacher(*kinds, **script)

    def respond(request):
        schema = schema_of(request)
        if not is_for_the_learner(schema):
            return otherwise(request)
        prompt = "\n".join(message["content"] for message in request["messages"] if message["role"] == "user")
        return call("answer", **teacher.answer(schema, prompt))

    return respond
