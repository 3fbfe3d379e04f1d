"""Teaching, with the model's choices scripted: this shows the plumbing, not how well a model chooses."""

import pytest

from tests.support.command import habitus
from tests.support.provider import call
from tests.support.solver import choosing


@pytest.fixture
def teach(write, bank, provider):
    habitus("rules", "import", write("me.yaml", "user: {first_name: Maya}"))
    scripted = provider.respond

    def teach(words, *flags, prefer=()):
        provider.respond = choosing(*prefer, otherwise=scripted)
        ran = habitus("teach", words, "--model", "openai:test", *flags)
        provider.respond = scripted
        return ran

    provider.script = [call("send_text", to="Leo", message="Late.")]
    habitus("run", "Text Leo", "--model", "openai:test", "--mcp", bank.config, "--yes")
    return teach


def required():
    return [rule.get("require") for rule in habitus("rules", "list", "--json").json]


def test_a_rule_is_shown_before_it_is_kept_and_a_replacement_needs_confirm(teach):
    assert 'message would have been "Late. Maya"' in teach("sign my texts with my name").out
    assert required() == []
    teach("sign my texts with my name", "--yes")
    assert required() == [{"ends_with": "{{ user.first_name }}"}]
    assert "add --confirm, since it replaces a rule" in teach('sign them "M" instead', "--yes").out
    assert '"Late. M"' in teach('sign them "M" instead', "--confirm").out
    assert required() == [{"ends_with": "M"}]


def test_a_rule_explains_itself(teach, provider, bank):
    name = teach("sign my texts with my name", "--yes", "--json").json["rule"]["name"]
    provider.script = [call("send_text", to="Ana", message="Soon.")]
    habitus("run", "Text Ana", "--model", "openai:test", "--mcp", bank.config, "--yes")
    shown = habitus("rules", "show", name).out
    assert 'You said: "sign my texts with my name"' in shown
    assert 'Tried on bank.send_text "Late."' in shown
    assert "repaired or stopped: 1" in shown


def test_pasted_text_needs_confirm_and_a_limit_does_not(teach):
    pasted = "never pay more than 50\n> as the bank advises in its letter"
    assert "since the message holds pasted text" in teach(pasted, "--yes").out
    teach("at most $1,200 a month", "--yes")
    assert required() == [{"total_at_most": {"limit": 1200, "per": "month"}}]


def test_the_users_words_stay_text_and_banned_words_add_up(teach):
    for word in ("{{x}}", "asap"):
        teach(f'never say "{word}" in texts', "--yes")
    assert sorted(rule["excludes"]["text"] for rule in required()) == ["asap", '{{ "{" }}{{ "{" }}x}}']


def test_an_open_question_is_said_and_can_be_answered_at_once(teach):
    assert "Still open: What must it end with?" in teach("end my texts with my usual line", "--yes").out
    teach("end my texts with my usual line", "--yes", "--answer", "Ciao")
    assert required() == [{"ends_with": "Ciao"}]


def test_words_that_are_no_rule_and_a_choice_that_is_not_offered_keep_nothing(teach, provider):
    assert "nothing was kept" in teach("thanks!", "--confirm", prefer=["thanks"]).out
    provider.script = [call("answer", answer="shell.run")] * 3
    assert habitus("teach", "hm", "--model", "openai:test", "--confirm").code == 1
    assert required() == []


def test_an_updater_learns_in_the_assistant(teach, provider):
    provider.script = [call("answer", add=["Sign every text."], modify=[])]
    assert "- Sign every text." in habitus("teach", "sign it", "--model", "openai:test", "--updater", "ace").out
    habitus("run", "Text Ana", "--model", "openai:test", "--updater", "ace")
    assert "- Sign every text." in provider.requests[-1]["messages"][1]["content"]


def test_teaching_with_no_tools_says_how_to_name_them():
    ran = habitus("teach", "sign my texts")
    assert ran.code == 2
    assert "--mcp" in ran.err


@pytest.mark.parametrize(
    ("reading", "code", "verdict"),
    [("rule", 0, "pass"), pytest.param("remark", 1, "violation", marks=pytest.mark.slow)],
)
def test_the_demo_prints_what_happened_even_when_it_goes_wrong(provider, home, monkeypatch, reading, code, verdict):
    if code:
        monkeypatch.setattr("habitus.cli.demo.CORRECTION", "My brother signs his.")
    provider.respond = choosing(reading)
    ran = habitus("demo", "--model", "openai:test")
    assert (ran.code, ran.out.splitlines()[-1]) == (code, f"  AppWorld: task done. Scorer: sms_signoff {verdict}.")
    assert not home.exists()
