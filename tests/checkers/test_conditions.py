from datetime import UTC, datetime, timedelta

import pytest

from habitus.checkers.enforcement import check
from habitus.checkers.records import ToolSpec
from tests.support.doubles import NOW, PAY, enforce, rule, scene


def passes(text, args, **where):
    return not check([rule(text)], scene(args, **where))


@pytest.mark.parametrize(
    ("condition", "good", "bad"),
    [
        ("equals: true", [True], [False, "false", None, 1]),
        ("equals: no", ["no", False], ["false", True]),
        ("equals: 0041", ["0041"], ["41", "33"]),
        ("equals: 12.5", [12.5, "12.50"], [12, "a"]),
        (
            "equals: leo@example.com",
            ["Leo F <LEO@Example.com>"],
            ["leo@example.com, x@y.org", '"leo@example.com" <x@y.org>'],
        ),
        ("one_of: [red, 7]", ["red", 7, "7"], ["blue", None]),
        ("not_empty: true", ["a", [1], 0], ["", "  ", None, []]),
        ("starts_with: [Hi, Dear]", ["hi, you", " Dear Leo", "Hi"], ["Hiya", "Hi-vis", "Oh hi", None]),
        ("ends_with: Maya", ["bye -Maya", "bye MAYA  "], ["Amaya", "Maya.", "x_Maya"]),
        ("ends_with: {text: Maya, match_case: true}", ["Maya"], ["maya"]),
        ("contains: '#work'", ["a #Work b"], ["work"]),
        ("excludes: [—, asap]", ["a - b", None], ["a — b", "ASAP!"]),
        (r"matches: '^\d{4}-'", ["2026-01 notes"], ["notes 2026-01"]),
        ("lowercase: true", ["été 2", None], ["Été"]),
        ("max_words: 2", ["don’t re-do !", "नमस्ते दुनिया"], ["a/b/c"]),
        ("at_most: 200", [200, "200.00", "$199"], [200.01, "1,000", "NaN", "1e999999", None, True]),
        ("at_least: 0.3", [0.3], ["0.29999999999999999999"]),
        ("at_most: 2026-03-18", ["2026-03-19T06:00:00Z"], ["2026-03-19T08:00:00Z"]),
        ("at_least: 9:30", ["09:30", "2026-03-18T10:00"], ["9:29"]),
        (
            "time_between: [10:00, 24:00]",
            ["2026-03-18T17:00:00Z", "23:59", "2026-03-18"],
            ["2026-03-18T16:59:00Z", "soon"],
        ),
        ("time_between: [10 pm, 6:00]", ["23:00", "05:59"], ["06:00", "12:00"]),
        ("not_under: /home/m/Taxes", ["/home/m/Taxes2/a", "b.pdf"], ["/home/m/x/../taxes/a", "Taxes/a.pdf"]),
        ("not_under: Taxes", ["/a/b.pdf"], ["/a/Taxes/b.pdf"]),
        ("includes: m@example.com", [["M <M@example.com>"], "a@b.org, m@example.com"], [[], None, ["am@example.com"]]),
    ],
)
def test_a_condition_tells_good_values_from_bad(condition, good, bad):
    text = f"field: x, require: {{{condition}}}"
    assert [value for value in good if not passes(text, {"x": value})] == []
    assert [value for value in bad if passes(text, {"x": value})] == []


def test_a_missing_argument_is_judged_by_the_tools_default():
    assert passes("field: private, require: {equals: false}", {}, tool=PAY)
    assert not passes("field: private, require: {equals: true}", {}, tool=PAY)


def test_when_needs_any_item_and_unless_needs_every_item():
    when, unless = (f"{word}: {{cc: {{equals: p@x.org}}}}, on_violation: ask" for word in ("when", "unless"))
    assert not passes(when, {"cc": ["q@x.org", "p@x.org"]}, tool=PAY)
    assert passes(when, {"cc": ["q@x.org"]}, tool=PAY)
    assert passes(unless, {"cc": ["P@x.org"]}, tool=PAY)
    assert not passes(unless, {"cc": ["p@x.org", "q@x.org"]}, tool=PAY)
    assert not passes(unless, {}, tool=PAY)


def test_paths_reach_into_lists_and_now_is_the_users():
    nested = "field: 'files[].path', require: {not_under: Taxes}"
    assert passes(nested, {"files": [{"path": "/a"}]})
    assert not passes(nested, {"files": [{"path": "/a"}, {"path": "/Taxes/b"}]})
    quiet = "field: $now, require: {time_between: [8:00, 21:00]}"
    assert passes(quiet, {})
    assert not passes(quiet, {}, now=NOW.replace(hour=22))


def test_a_rule_lapses_after_its_last_day():
    assert not passes("until: 2026-03-18", {}, now=NOW.replace(hour=23))
    assert passes("until: 17 March 2026", {})


def test_a_glob_covers_only_the_tools_that_have_the_field():
    bcc = rule("field: note, require: {not_empty: true}", trigger="BANK.*")
    assert check([bcc], scene({}, PAY))
    assert not check([bcc], scene({}, ToolSpec(name="bank.close", parameters={"properties": {}})))


def test_totals_follow_the_users_calendar_and_are_exact():
    budget = "field: amount, require: {total_at_most: {limit: 0.3, per: month}}"
    march = [(datetime(2026, 4, 1, 1, tzinfo=UTC), {"amount": "0.1"})]  # 31 March, 18:00 in Los Angeles
    assert passes(budget, {"amount": 0.2}, past=march, now=NOW.replace(day=31, hour=19))
    assert not passes(budget, {"amount": 0.21}, past=march, now=NOW.replace(day=31, hour=19))
    assert passes(budget, {"amount": 0.3}, past=march, now=NOW.replace(month=4, day=1))


def test_totals_are_kept_by_recipient_and_skip_exempt_and_negative_calls():
    past = [(NOW, {"to": "Leo <LEO@x.org>", "amount": 80}), (NOW, {"to": "leo@x.org", "amount": -50})]
    each = "field: amount, require: {total_at_most: {limit: 100, per: 7d, by: to}}"
    assert not passes(each, {"to": "leo@x.org", "amount": 21}, past=past)
    assert passes(each, {"to": "ana@x.org", "amount": 100}, past=past)
    assert passes(each, {"to": "leo@x.org", "amount": 21}, past=past, now=NOW + timedelta(days=7, seconds=1))
    others = "field: amount, require: {total_at_most: 100}, unless: {to: {equals: leo@x.org}}"
    assert passes(others, {"to": "ana@x.org", "amount": 100}, past=past)


def test_counts_and_gaps():
    twice = "require: {count_at_most: {limit: 1, per: week, by: [to, amount]}}"
    monday, sunday = ([(NOW - timedelta(days), {"to": "a", "amount": 5})] for days in (2, 3))
    assert not passes(twice, {"to": "A", "amount": 5.0}, past=monday)
    assert passes(twice, {"to": "a", "amount": 5}, past=sunday)
    gap, past = "field: start, require: {gap_at_least: {minutes: 30}}", [(NOW, {"start": "2026-03-20T10:00"})]
    assert passes(gap, {"start": "2026-03-20T09:30"}, past=past)
    assert not passes(gap, {"start": "2026-03-20T17:29:00Z"}, past=past)


@pytest.mark.parametrize(
    ("condition", "used", "expected"),
    [
        ("next_in: INV-0041", [], "INV-0042"),
        ("next_in: INV-0041", ["INV-0042", "other 99"], "INV-0043"),
        ("next_in: [Sam, Maya]", ["Maya", "Sam"], "Maya"),
        ("next_in: [Sam, Maya]", ["Sam", "Maya"], "Sam"),
        ("usual: true", [7, 7, 8, 7], 7),
        ("usual: true", [7, 7], "as proposed"),
    ],
)
def test_sequences_and_habits_are_repaired_from_the_ledger(condition, used, expected):
    at = scene({"x": "as proposed"}, past=[(NOW, {"x": value}) for value in used])
    assert enforce([rule(f"field: x, require: {{{condition}}}")], at) == ({"x": expected}, [])
