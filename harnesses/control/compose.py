"""Turns a harness into the controls that the pipeline runs."""

from habitus.agent.harness import Control, Harness
from habitus.harnesses.control.checker import Checker
from habitus.harnesses.control.ledger import LedgerChecker
from habitus.harnesses.control.rewriter import Rewriter


def controls(harness: Harness) -> list[Control]:
    of_rules = [kind(harness.rules) for kind in (Rewriter, Checker, LedgerChecker) if harness.rules]
    return [*of_rules, *harness.controls]
