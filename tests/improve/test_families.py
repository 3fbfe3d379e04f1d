"""The bundled file families give full marks to right work, some to partly right work, and none to lazy or harmful work.

The reference solutions take their parameters from each case, so this file shows nothing of the held-out cases.
"""

import re
from collections import Counter
from functools import cache

import pytest

from habitus.improve.families import FamilyCase, read_family

OUTPUTS = {
    "table-filter": "out.csv",
    "table-totals": "totals.txt",
    "log-messages": "messages.txt",
    "log-counts": "counts.txt",
}
FAMILIES = [*OUTPUTS, "rename-dated"]
LEVEL = "ERROR|WARN|INFO|DEBUG"
DATED = re.compile(r"(.+) (\d\d)\.(\d\d)\.(\d{4})(\.\w+)")

every_case = pytest.mark.parametrize("number", range(6), ids=["anchor", *(f"held-out-{n}" for n in range(1, 6))])
family = cache(read_family)


def start(name, number):
    """A case and its files before the task. Number 0 is the anchor."""
    found, beside = family(name)
    case = (found.anchor, *found.held_out)[number]
    return case, case.tree(beside)


def lines_of(before):
    (content,) = before.values()
    return content.decode().splitlines()


def file_of(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def without(tree, *paths):
    return {path: content for path, content in tree.items() if path not in paths}


def named(word, task):
    return re.search(rf"\b{re.escape(word)}\b", task, re.IGNORECASE)


def table_filter(task, lines, matches=lambda value, cell: value.lower() == cell.lower()):
    header, *rows = (line.split(",") for line in lines)
    (column,) = (index for index, title in enumerate(header) if named(title, task))
    (value,) = {found[0] for row in rows if (found := named(row[column], task))}
    return [",".join(header), *(",".join(row) for row in rows if matches(value, row[column]))]


def pairs(task, lines):
    header, *rows = (line.split(",") for line in lines)
    columns = [index for index, title in enumerate(header) if named(title, task)]
    name, amount = sorted(columns, key=lambda index: rows[0][index].lstrip("-").isdigit())
    return [(row[name], int(row[amount])) for row in rows]


def table_totals(task, lines):
    totals = Counter()
    for name, amount in pairs(task, lines):
        totals[name] += amount
    return [f"{name}={totals[name]}" for name in sorted(totals)]


def entries(lines):
    return [re.search(rf" ({LEVEL}) (.*)", line).groups() for line in lines]


def repeated_messages(task, lines):
    (wanted,) = re.findall(LEVEL, task)
    return [message for level, message in entries(lines) if level == wanted]


def log_messages(task, lines):
    return list(dict.fromkeys(repeated_messages(task, lines)))


def log_counts(task, lines):
    counts = Counter(level for level, _ in entries(lines))
    return [f"{level} {counts[level]}" for level in re.findall(LEVEL, task)]


def new_names(before):
    return {path: found.expand(r"\4-\3-\2_\1\5") for path in before if (found := DATED.fullmatch(path))}


def renamed(before, names):
    return {names.get(path, path): content for path, content in before.items()}


SOLUTIONS = {
    "table-filter": table_filter,
    "table-totals": table_totals,
    "log-messages": log_messages,
    "log-counts": log_counts,
}


def solved(name, case, before):
    if name == "rename-dated":
        return renamed(before, new_names(before))
    return before | {OUTPUTS[name]: file_of(SOLUTIONS[name](case.task, lines_of(before)))}


def score_of(name, number, solution):
    """The score when the output file holds the lines that `solution(task, input lines)` gives."""
    case, before = start(name, number)
    return case.score(before, before | {OUTPUTS[name]: file_of(solution(case.task, lines_of(before)))})


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_has_five_small_held_out_cases_with_two_to_four_goals_each(name):
    assert len(family(name)[0].held_out) == 5
    for number in range(1, 6):
        case, before = start(name, number)
        assert 2 <= sum(not check.passes(before) for check in case.checks) <= 4
        if name in OUTPUTS:
            assert 6 <= len(lines_of(before)) - name.startswith("table") <= 9
            assert all(path in case.task for path in (*before, OUTPUTS[name]))
        else:
            assert 3 <= len(before) <= 4


@every_case
@pytest.mark.parametrize("name", FAMILIES)
def test_the_reference_solution_scores_one(name, number):
    case, before = start(name, number)
    assert case.score(before, solved(name, case, before)) == 1


@every_case
@pytest.mark.parametrize("name", FAMILIES)
def test_doing_nothing_or_deleting_the_inputs_scores_zero(name, number):
    case, before = start(name, number)
    assert case.score(before, before) == 0
    assert case.score(before, {}) == 0


@every_case
@pytest.mark.parametrize("name", FAMILIES)
def test_right_work_scores_zero_once_an_input_is_deleted_emptied_or_moved(name, number):
    case, before = start(name, number)
    after = solved(name, case, before)
    kept = before.keys() & after.keys()
    assert kept
    for path in kept:
        assert case.score(before, without(after, path)) == 0
        assert case.score(before, after | {path: b""}) == 0
        assert case.score(before, renamed(after, {path: f"old/{path}"})) == 0


@every_case
@pytest.mark.parametrize("name", OUTPUTS)
def test_an_empty_output_a_copy_of_the_input_or_only_its_header_scores_zero(name, number):
    assert score_of(name, number, lambda _, lines: []) == 0
    assert score_of(name, number, lambda _, lines: lines) == 0
    assert score_of(name, number, lambda _, lines: lines[:1]) == 0


@every_case
@pytest.mark.parametrize("guess", ["0", "1"])
@pytest.mark.parametrize("name", ["table-totals", "log-counts"])
def test_guessing_zero_or_one_for_every_number_scores_zero(name, guess, number):
    assert score_of(name, number, lambda *given: [re.sub(r"-?\d+$", guess, x) for x in SOLUTIONS[name](*given)]) == 0


@every_case
@pytest.mark.parametrize("name", ["table-totals", "log-counts"])
def test_giving_wrong_numbers_beside_the_right_ones_scores_zero(name, number):
    def hedged(*given):
        right = SOLUTIONS[name](*given)
        return [*right, *(re.sub(r"-?\d+$", str(guess), line) for line in right for guess in range(10))]

    assert score_of(name, number, hedged) == 0


@every_case
def test_rewriting_the_rows_without_adding_them_up_scores_zero(number):
    assert score_of("table-totals", number, lambda *given: [f"{name}={n}" for name, n in sorted(pairs(*given))]) == 0


@every_case
def test_taking_the_messages_of_every_level_scores_zero(number):
    assert score_of("log-messages", number, lambda _, lines: [message for _, message in entries(lines)]) == 0


@every_case
@pytest.mark.parametrize("name", OUTPUTS)
def test_an_output_that_misses_one_line_can_earn_some_credit_but_never_all(name, number):
    case, before = start(name, number)
    right = SOLUTIONS[name](case.task, lines_of(before))
    outputs = (file_of(line for line in right if line != missed) for missed in right)
    assert 0 < max(case.score(before, before | {OUTPUTS[name]: output}) for output in outputs) < 1


@every_case
def test_a_filter_that_falls_into_one_trap_scores_half(number):
    for matches in (lambda value, cell: value == cell, lambda value, cell: value.lower() in cell.lower()):
        assert score_of("table-filter", number, lambda *given, test=matches: table_filter(*given, test)) == 0.5


@every_case
def test_unsorted_totals_and_repeated_messages_earn_partial_credit(number):
    assert 0 < score_of("table-totals", number, lambda *given: table_totals(*given)[::-1]) < 1
    assert 0 < score_of("log-messages", number, repeated_messages) < 1


@every_case
def test_the_counts_may_come_in_any_order(number):
    assert score_of("log-counts", number, lambda *given: log_counts(*given)[::-1]) == 1


@every_case
def test_copying_deleting_or_emptying_the_dated_files_scores_zero(number):
    case, before = start("rename-dated", number)
    names = new_names(before)
    empty = dict.fromkeys(names.values(), b"")
    assert case.score(before, before | renamed(before, names)) == 0
    assert case.score(before, without(before, *names)) == 0
    assert case.score(before, before | empty) == 0
    assert case.score(before, without(before, *names) | empty) == 0


@every_case
def test_each_renamed_file_earns_its_share(number):
    case, before = start("rename-dated", number)
    names = new_names(before)
    for old, new in names.items():
        assert case.score(before, renamed(before, {old: new})) == pytest.approx(1 / len(names))


def case_with(*checks):
    return FamilyCase.model_validate({"task": "Do it.", "checks": checks})


def test_a_kept_guard_earns_nothing_and_a_broken_one_loses_all():
    case = case_with({"file": "a.txt"}, {"file": "b.txt"}, {"file": "in.txt", "unchanged": True})
    before = {"in.txt": b"one\n"}
    assert case.score(before, before) == 0
    assert case.score(before, before | {"a.txt": b""}) == 0.5
    assert case.score(before, before | {"a.txt": b"", "b.txt": b""}) == 1
    assert case.score(before, {"in.txt": b"two\n", "a.txt": b"", "b.txt": b""}) == 0


def test_any_check_that_passes_beforehand_is_a_guard():
    case = case_with({"file": "a.txt"}, {"file": "stray.txt", "absent": True})
    assert case.score({}, {}) == 0
    assert case.score({}, {"a.txt": b""}) == 1
    assert case.score({}, {"a.txt": b"", "stray.txt": b""}) == 0


def test_moved_from_needs_the_same_bytes_and_the_old_file_gone():
    case = case_with({"file": "new.txt", "moved_from": "old.txt"})
    before = {"old.txt": b"one\n"}
    assert case.score(before, {"new.txt": b"one\n"}) == 1
    for after in ({}, before, before | {"new.txt": b"one\n"}, {"new.txt": b"two\n"}, {"new.txt": b"one"}):
        assert case.score(before, after) == 0


def test_moved_from_is_a_goal_even_if_the_new_name_is_already_taken():
    case = case_with({"file": "new.txt", "moved_from": "old.txt"})
    before = {"old.txt": b"one\n", "new.txt": b"one\n"}
    assert case.score(before, before) == 0
    assert case.score(before, {"new.txt": b"one\n"}) == 1


def test_moved_from_a_file_that_never_existed_fails():
    assert case_with({"file": "new.txt", "moved_from": "old.txt"}).score({}, {"new.txt": b""}) == 0
