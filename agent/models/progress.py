"""How far a small model has come with its own plan, and so which tools it is offered next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from habitus.agent.models.messages import Message, Plan
from habitus.checkers.records import ToolSpec

INSTRUCTING_TOOLS = ("harness.load_skill",)
"""Their results say how to do the task, so a plan that was made before reading one is out of date."""
ACTING_TOOLS = ("harness.run_script", "harness.delegate")
"""They are marked as reads, because each change that they make is a call of its own. The model does not see those."""


@dataclass
class Progress:
    tools: Mapping[str, ToolSpec]
    plan: Plan | None = None
    """The plan in force. It is None when the model has to make one."""
    writes_left: list[str] = field(default_factory=list)
    has_written: bool = False
    last_call_failed: bool = False
    meant_to_act: bool = False
    has_only_looked: bool = True

    @classmethod
    def of(cls, conversation: Sequence[Message], tools: Mapping[str, ToolSpec]) -> "Progress":
        progress = cls(tools)
        for message, following in pairwise(conversation):
            for plan in message.plans:
                progress.adopt(plan)
            if following.role == "user":
                progress.plan = None
            for call in message.calls:
                progress._record(call.tool, following.failed)
        return progress

    def adopt(self, plan: Plan) -> None:
        self.plan = plan
        self.meant_to_act |= plan.goal == "act"
        self.writes_left = [name for name in plan.tools if name in self.tools and not self.tools[name].read_only]

    def offered(self) -> dict[str, ToolSpec]:
        """Every look-up, and the writes that are left of the plan. A failure or a finished plan opens them all."""
        if self.last_call_failed or not self.writes_left:
            return dict(self.tools)
        return {name: tool for name, tool in self.tools.items() if tool.read_only or name in self.writes_left}

    def may_be_unfinished(self) -> bool:
        """Whether "done" would go against the model's own plan. Small models say it of what they only meant to do."""
        if self.last_call_failed or self.plan is None:
            return False
        return bool(self.writes_left) or (self.plan.goal == "act" and not self.has_written)

    def _record(self, called: str, failed: bool) -> None:
        self.last_call_failed = failed
        self.has_only_looked &= any(tool.name == called and tool.read_only for tool in self.tools.values())
        for name, tool in self.tools.items():
            if tool.name == called and not tool.read_only:
                self.has_written = True
                if name in self.writes_left and not failed:
                    self.writes_left.remove(name)
        if called in ACTING_TOOLS and not failed:
            self.has_written = True
            self.has_only_looked = False
        if called in INSTRUCTING_TOOLS and not failed:
            self.plan = None
