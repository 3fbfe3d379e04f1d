"""Each method from start to end, as the commands and the benchmark both run it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from habitus.agent.models.messages import Backend, Usage
from habitus.agent.models.model import Model
from habitus.harnesses.evolution.attempts import Attempt
from habitus.harnesses.evolution.refine import search
from habitus.harnesses.evolution.refine.improver import Improver
from habitus.harnesses.evolution.refine.library import Experience, recall
from habitus.harnesses.evolution.refine.selector import Selector
from habitus.harnesses.evolution.socratic import course
from habitus.harnesses.evolution.socratic.brief import Brief
from habitus.harnesses.evolution.socratic.student import Student
from habitus.harnesses.folder.layout import mounted
from habitus.harnesses.folder.trees import Tree
from habitus.improve.trials import Exam, Trial


@dataclass(frozen=True)
class Refined:
    chosen: Attempt
    search: search.Search
    experience: Experience | None
    editor_tokens: Usage


async def refine(
    trial: Trial, base: Tree, method: search.RefineMethod, editor: Backend, library: Sequence[Experience]
) -> Refined:
    models = []

    def model(draw: int) -> Model:
        models.append(trial.solver.model("editor", trial.request, draw, backend=editor))
        return models[-1]

    improver = Improver(model, trial, recall(library, trial.request) if method.library else ())
    searching = search.Search(improver, Selector(model, trial), method)
    chosen = await searching.run(base)
    learns = method.library and method.recursion in ("parallel", "sequential")
    experience = await improver.reflect(searching.attempts[0], chosen, searching.probes) if learns else None
    return Refined(chosen, searching, experience, sum((model.usage for model in models), Usage()))


async def learn(brief: Brief, anchor: Exam, method: course.SocraticMethod, educator: Backend) -> course.Course:
    """In expert authoring the Educator's model practises and writes alone. The exam is always the solver's."""

    async def exam(package: Tree) -> float:
        return anchor.score(await anchor.trial.attempt(mounted(brief.name, package), 0))

    solver = anchor.trial.solver
    author = replace(solver, backend=educator) if method.schedule == "expert" else solver
    practice = Trial(author, anchor.trial.request, anchor.trial.files, anchor.trial.world)
    student = Student(brief, practice, author.model("student", brief.name))
    taught = course.Course(
        brief, practice, exam, student, solver.model("educator", brief.name, backend=educator), method
    )
    await taught.run()
    return taught
