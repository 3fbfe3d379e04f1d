"""How long the learner takes: its replay over a long journal, and whole corrections on the embedded model."""

from pathlib import Path
from statistics import median

from benchmarks.measuring import BANK, NOW, Figure, compare, fill_journal
from habitus import folders, sayback, teaching
from habitus.agent.models.model import Model
from habitus.agent.models.providers import open_backend
from habitus.bench.teach.cases import read_cases, read_desk
from habitus.bench.teach.trial import try_case
from habitus.checkers.scene import Verdict
from habitus.harnesses.updaters.learner.search import Method, Search
from habitus.harnesses.updaters.learner.words import own_words
from habitus.memory_store.store import Store, open_store

EVERY = 4


async def replay(folder: Path) -> list[Figure]:
    """Every call has a verdict. All candidates are replayed, and the last is said back with its before and after."""

    async def work(store: Store) -> None:
        known = teaching.situation(store, BANK.tools, NOW)
        search = Search(own_words("End the note 'Lunch' with my initials", known.calls), known, Method())
        found = [c.rule for target in search.targets("ending") for c in search.candidates("ending", target)]
        assert found and not any(map(search.consistent, found))
        list(sayback.replayed(found[-1], store, BANK.tools, NOW))

    with open_store(folder / "long") as long, open_store(folder / "short") as short:
        for store, rows in ((long, 100_000), (short, 1_000)):
            fill_journal(store, rows)
            store.verdicts.add(*(Verdict("bank.pay", {"note": f"Note {n}"}, True) for n in range(rows)))
        return [
            Figure(
                "Replay over 100,000 calls, beside 1,000", *await compare(lambda: work(long), lambda: work(short), 5)
            )
        ]


async def one_correction(folder: Path) -> list[Figure]:
    """Every fourth case of `bench teach`, once the model has read its standing examples on three others."""
    desk, cases = read_desk(), read_cases()
    async with open_backend("local", folders.cache()) as backend:
        for words in ("hmm, thanks", 'Wrap up my texts with "Yo" or Later', "Nunca pagues sin preguntarme"):
            with open_store(None) as store:
                await teaching.draft(words, store, desk.tools, Model(backend), desk.now)
        seconds = sorted([(await try_case(case, desk, backend)).seconds for case in cases[::EVERY]])
    return [
        Figure(f"The {name} of {len(seconds)} corrections", s, None, "s")
        for name, s in (("median", median(seconds)), ("longest", seconds[-1]))
    ]
