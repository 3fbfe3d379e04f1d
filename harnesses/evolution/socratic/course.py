"""Three rounds of practice on the anchor. Each ends with a frozen package, and a fresh solver's try at the anchor."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel, Field

from habitus.agent.models.messages import Usage
from habitus.agent.models.model import BadOutput, Model
from habitus.agent.models.primers import primer
from habitus.agent.prompts import prompt
from habitus.checkers.forms import AnyCase, Form
from habitus.harnesses.evolution.attempts import Attempt, Task, portion
from habitus.harnesses.evolution.socratic.brief import Brief, latest
from habitus.harnesses.evolution.socratic.issues import Issues
from habitus.harnesses.evolution.socratic.student import Commit as Commit  # Release 0.1 had it here.
from habitus.harnesses.evolution.socratic.student import Draft, Student
from habitus.harnesses.folder.layout import mounted
from habitus.harnesses.folder.trees import Tree

Schedule = Literal["issue_guided", "fixed_window", "post_hoc", "expert", "no_skill"]
SMALL_MODEL_TOKENS = 250
LARGE_MODEL_TOKENS = 1_000
SESSION_PORTIONS = 3


class SocraticMethod(Form):
    schedule: AnyCase[Schedule] = "issue_guided"
    rounds: int = Field(3, ge=1, le=20)
    window: int = Field(2, ge=1, le=1_000)
    """How many calls pass before a review. With the paper's 10, a short try would end before any lesson came."""
    early_stop: bool = False
    """Whether to end with a round in which the anchor was passed by a package that the Educator had nothing against."""


class Review(BaseModel):
    """All that an Educator can give. It has no tool, and nothing here reaches the package."""

    lesson: str | None


@dataclass
class Course:
    brief: Brief
    anchor: Task
    exam: Callable[[Tree], Awaitable[float]]
    """A fresh solver's score on the reset anchor, given nothing but the package."""
    student: Student
    educator: Model
    method: SocraticMethod
    events: list[str] = field(default_factory=list)
    issues: Issues = field(default_factory=Issues)
    packages: list[Tree] = field(default_factory=list)
    """One for each round, as are the scores and the tries."""
    scores: list[float] = field(default_factory=list)
    practice: list[Attempt] = field(default_factory=list)
    reviews: int = 0
    lessons_in_practice: int = 0
    _unreviewed_calls: int = 0
    _events_read: int = 0
    """How many of the events the Educator has been shown."""
    _draft_read: Draft = field(default_factory=Draft)
    _was_silent: bool = False

    @property
    def best_round(self) -> int:
        """Of equals it is the last, which has had the most lessons."""
        return max(reversed(range(len(self.scores))), key=self.scores.__getitem__)

    @property
    def package(self) -> Tree:
        """The one that did best on the anchor. The paper keeps the last."""
        return self.packages[self.best_round] if self.packages else {}

    @property
    def student_tokens(self) -> Usage:
        return sum((attempt.tokens for attempt in self.practice), self.student.model.usage)

    @property
    def _has_failed(self) -> bool:
        return bool(self.scores) and self.scores[-1] < 1

    async def run(self) -> Tree:
        for number in range(self.method.rounds if self.method.schedule != "no_skill" else 0):
            await self._round(number)
            is_approved = self._was_silent and self._draft_read == self.student.draft
            if self.method.early_stop and self.scores[-1] == 1 and is_approved:
                break
        return self.package

    async def _round(self, number: int) -> None:
        schedule = self.method.schedule
        if schedule == "issue_guided" and self._has_failed:
            await self._review()
        harness = mounted(self.brief.name, self.student.package)
        self.practice.append(await self.anchor.attempt(harness, 100 + number, self._watch))
        await self._commit()
        has_news = self.student.draft != self._draft_read or not self.reviews
        if schedule in ("fixed_window", "post_hoc") or (schedule == "issue_guided" and has_news):
            await self._review()
        self.packages.append(self.student.package)
        self.scores.append(await self.exam(self.student.package))
        self.events.append(f"A fresh solver with the skill passed {self.scores[-1]:.0%} of the checks.")
        self.issues.examined(passed=self.scores[-1] == 1)

    async def _watch(self, step: str) -> str:
        self.events.append(f"Student: {step}")
        self._unreviewed_calls += 1
        is_first = self.method.schedule == "issue_guided" and not self.reviews
        is_due = self._unreviewed_calls >= self.method.window and (is_first or self.method.schedule == "fixed_window")
        if is_due and (lesson := await self._review()):
            self.lessons_in_practice += 1
            # Told only the lesson, a small model writes the skill's script into the task's folder.
            return f"Your Educator says: {lesson}\nYou have dealt with the skill already. Now finish the task itself."
        return ""

    async def _review(self) -> str | None:
        """A lesson gets the Student's reply. In a fixed window the Educator may follow up once."""
        self.reviews += 1
        self._unreviewed_calls = 0
        if lesson := await self._comment():
            await self._commit(lesson)
            if self.method.schedule == "fixed_window" and (follow_up := await self._comment()):
                await self._commit(follow_up)
        return lesson

    async def _comment(self) -> str | None:
        """Every schedule shows the Educator every event. The issue-guided one shows each once, and then only issues."""
        is_guided = self.method.schedule == "issue_guided"
        events = self.events[self._events_read :] if is_guided else self.events
        question = prompt(
            __file__,
            "educator",
            brief=self.brief,
            task=self.anchor,
            tools=() if self.educator.small else await self.anchor.tools(),
            portion=portion(self.educator),
            issues=self.issues.view() if is_guided else (),
            events=latest(events, SESSION_PORTIONS * portion(self.educator)),
            draft=self.student.draft,
        )
        tokens = SMALL_MODEL_TOKENS if self.educator.small else LARGE_MODEL_TOKENS
        try:
            lesson = (
                (await self.educator.fill(question, Review, tokens, primer(__file__, "educator"))).lesson or ""
            ).strip()
        except BadOutput:
            lesson = ""
        if lesson:
            self.events.append(f"Educator: {lesson}")
            self.issues.open(lesson)
        else:
            self.issues.silence()
        self._events_read = len(self.events)
        self._draft_read = self.student.draft
        self._was_silent = not lesson
        return lesson or None

    async def _commit(self, lesson: str = "") -> None:
        is_guided = self.method.schedule == "issue_guided"
        before = self.student.package
        issues = [issue for issue in self.issues.view() if issue.is_open and is_guided]
        if committed := await self.student.commit(self.events, issues, lesson, has_failed=self._has_failed):
            commit, outcome = committed
            self.events.append(f"Student's commit: {commit.summary} Evidence: {commit.evidence} {outcome}".strip())
            self.issues.dispose(commit.issue, commit.disposition or "changed", self.student.package != before)
