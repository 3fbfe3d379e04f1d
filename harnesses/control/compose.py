"""Turns a harness into the controls that the pipeline runs."""

from habitus.agent.harness import Control, Harness
from habitus.harnesses.control.checker import Checker
from habitus.harnesses.control.ledger import LedgerChecker
from habitus.harnesses.control.rewriter import Rewriter


def controls(harness: Harness) -> list[Control]:
    rules = harness.rules
    return [Rewriter(rules), Checker(rules), LedgerChecker(rules), *harness.controls]
