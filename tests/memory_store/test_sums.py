from datetime import timedelta
from decimal import Decimal
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from habitus.checkers.records import Call
from habitus.checkers.scene import ListedHistory
from habitus.memory_store.journal import Intent
from habitus.memory_store.store import open_store
from tests.support.doubles import NOW

HOURS = st.integers(0, 6).map(lambda hours: NOW + timedelta(hours=hours, microseconds=hours * 333_333))
PAYEES = st.sampled_from("ab")
STEPS = st.one_of(
    st.tuples(st.just("pay"), HOURS, PAYEES, st.sampled_from(["ok", "unknown", "rejected"])),
    st.tuples(st.just("ask"), st.none() | HOURS, PAYEES),
    st.tuples(st.just("settle"), st.integers(1, 12), st.sampled_from(["ok", "not_ran"])),
)


def measure(entry):
    return entry.args["to"], Decimal(entry.args["amount"]) / 10


@settings(max_examples=150)
@given(st.lists(STEPS, min_size=15, max_size=60))
def test_the_running_sums_equal_a_plain_sum_whatever_the_clock_and_later_settlements(steps):
    with open_store(None) as store, patch("habitus.memory_store.sums.LONGEST_TAIL", 1):
        for number, (kind, first, *rest) in enumerate(steps):
            if kind == "pay":
                args = {"to": rest[0], "amount": number}
                call = Call(tool="bank.pay", proposed=args, args=args, outcome=rest[1])
                store.journal.add(Intent("t", number, 0), first, call, writes=True)
            elif kind == "settle":
                store.journal.settle(first, rest[0], "", "")
            else:
                question = ["bank.*"], first, rest[0], measure, "key"
                assert store.ledger.tally(*question) == ListedHistory(store.ledger.entries(["*"], None)).tally(
                    *question
                )
