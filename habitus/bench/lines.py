"""One line of `episodes.jsonl`. Every figure is computed from these, and a run resumes from them."""

from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import ConfigDict, Field

from habitus.agent.models.messages import Plan, Usage
from habitus.checkers.forms import Frozen
from habitus.checkers.records import Call, Feedback, User
from habitus.personas.recording import Executed, RecordedContext, Verdict

POOL = "pool"
"""The arm whose training episodes write the statements for the length sweep."""
Phase = Literal["train", "eval"]
Status = Literal["ok", "step_limit", "bad_output", "infra_error"]


class Cell(NamedTuple):
    """An episode's place in the grid. In training, `checkpoint` is the number of episodes before it."""

    persona: str
    arm: str
    seed: int
    phase: Phase
    checkpoint: int
    task: str
    rollout: int

    @property
    def id(self) -> str:
        step = f"{self.persona}/{self.arm}/{self.seed}/{self.phase}/{self.checkpoint}"
        return step if self.phase == "train" else f"{step}/{self.task}/{self.rollout}"


class Rollout(Frozen):
    """What one try at one task came to. It does not depend on the arm that asked for it."""

    model_config = ConfigDict(extra="ignore")

    status: Status
    notes: tuple[str, ...] = ()
    """The memory in the prompt."""
    trace: tuple[Call, ...] = ()
    """Every call, as proposed and as repaired, also those that were stopped."""
    plans: tuple[Plan, ...] = ()
    """What a small model planned, first at the start and then each time that it planned again."""
    answer: str = ""
    completed_as_sent: bool = False
    """The task's verdict on the calls as they ran."""
    tokens: Usage = Usage()
    key: str | None = None
    """Rollouts with one key have the same model, prompt, controls, task, seed and rollout."""


class AskedQuestion(Frozen):
    """A learner's question. `rule` is the one that the answer gave away, if there was an answer."""

    question: str
    answer: str = ""
    rule: str | None = None


class Candidate(Frozen):
    """One of the tries at a task that a method could have chosen, or that it learned from."""

    origin: str
    """Who wrote its harness, such as `base` or `composer`. In a course it is `practice` or `exam`."""
    harness: dict[str, str]
    trace: tuple[Call, ...]
    results: tuple[str, ...]
    deliverable: str
    score: float | None = None
    """By the case's checks. No editor or selector has seen it."""
    fault: str | None = None
    chosen: bool = False


class Comparison(Frozen):
    """What the selector said of two candidates, which are given by their places in the list."""

    a: int
    b: int
    better: str
    reason: str


class Line(Rollout):
    id: str
    persona: str
    arm: str
    seed: int
    phase: Phase
    checkpoint: int
    task: str
    rollout: int
    model: str
    instruction: str = ""
    user: User = User()
    today: str = "1970-01-01"
    now: datetime | None = None
    """Only where a custom rule might read the time of day."""
    context: RecordedContext = RecordedContext()
    calls: tuple[Executed, ...] = ()
    completed: bool = False
    """The task's verdict with the preferences' decoration removed."""
    verdicts: dict[str, Verdict] = Field(default_factory=dict)
    verdicts_before_repair: dict[str, Verdict] = Field(default_factory=dict)
    forgiven: tuple[str, ...] | None = None
    """The rules that were violated by final punctuation alone. Older runs did not record this."""
    needless_blocks: int = 0
    attempts: int = 1
    feedback: Feedback | None = None
    complaints: dict[str, str] = Field(default_factory=dict)
    """Which rule each line of the feedback was about. No updater sees this."""
    questions: tuple[AskedQuestion, ...] = ()
    state: dict[str, Any] | None = None
    """The updater's state after learning from this episode."""
    learner_tokens: Usage = Usage()
    error: str = ""
    left_out: tuple[str, ...] | None = None
    """The experiment's sampling options, `temperature` or `seed`, that were not sent because a model takes none."""
    score: float | None = None
    """In a run on task families, the share of the case's checks that passed. The rest below is only for those."""
    regret: float | None = None
    """How much better the best candidate scored than the one that was chosen."""
    edits: int | None = None
    candidates: tuple[Candidate, ...] | None = None
    comparisons: tuple[Comparison, ...] | None = None
    reviews: int | None = None
    lessons_in_practice: int | None = None
    """How many of the Educator's lessons reached the Student in the middle of a try."""
    teacher_tokens: Usage | None = None
    """The editors' or the Educator's."""
