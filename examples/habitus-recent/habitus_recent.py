from collections.abc import Sequence

from pydantic import BaseModel

from habitus import Episode, Feedback, Harness, Learning, Note, ToolSpec


class Lessons(BaseModel, frozen=True):
    lines: tuple[str, ...] = ()


class Recent:
    """Turns each complaint into an instruction, and keeps the latest eight."""

    def initial(self) -> Lessons:
        return Lessons()

    async def update(self, state: Lessons, episode: Episode, feedback: Feedback, env: Learning) -> Lessons:
        lines = list(state.lines)
        for complaint in feedback.lines:
            lines.append(await env.model.write(f"Restate as one short instruction for the future: {complaint}"))
        return Lessons(lines=tuple(dict.fromkeys(lines))[-8:])

    async def recall(self, state: Lessons, task: str, tools: Sequence[ToolSpec]) -> Harness:
        return Harness(notes=[Note(line) for line in state.lines])
