"""Conditions on text. Letter case and the white space around a text are ignored unless a rule says not."""

from functools import lru_cache
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Field

from habitus.checkers import templates, values
from habitus.checkers.conditions.base import Condition, Show, Site, Stage
from habitus.checkers.conditions.general import alternatives
from habitus.checkers.forms import Many, Text
from habitus.checkers.templates import Templated


@lru_cache(maxsize=4096)
def regex(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        problem = error.args[0].decode(errors="replace")
        raise ValueError(
            f"bad pattern: {problem}. Use RE2 syntax, which has no look-around or back-references."
        ) from None


def _compiles(pattern: str) -> str:
    regex(pattern)
    return pattern


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("this may not be empty. Quote text that starts with #.")
    return text


Pattern = Annotated[Text, Field(max_length=2_000), AfterValidator(_compiles)]


class Phrases(Condition):
    """The conditions that look for some text in a text."""

    shorthand = "text"
    text: Many[Annotated[Templated, Field(min_length=1)]] = Field(min_length=1)
    match_case: bool = False

    def fold(self, text: str) -> str:
        return text if self.match_case else text.casefold()


class Affix(Phrases):
    """The text has one of `text` at one end, as whole words. The repair adds the first."""

    text: Many[Annotated[Templated, AfterValidator(_not_blank)]] = Field(min_length=1)
    separator: Text = " "

    def test(self, value: Any, site: Site) -> bool:
        return any(self.without(values.text(value), site.render(affix)) is not None for affix in self.text)

    def without(self, text: str, affix: str) -> str | None:
        """`text` less `affix`, or None if it is not there."""
        raise NotImplementedError


class StartsWith(Affix):
    key, stage = "starts_with", Stage.PREFIX

    def without(self, text: str, affix: str) -> str | None:
        text, affix = text.strip(), affix.strip()
        head, rest = text[: len(affix)], text[len(affix) :]
        splits_word = rest and affix and values.is_letter(affix[-1]) and values.in_word(rest[0])
        return rest.lstrip() if self.fold(head) == self.fold(affix) and not splits_word else None

    def describe(self, show: Show) -> str:
        return f"start with {alternatives(self.text, show)}"

    def repair(self, value: Any, site: Site) -> Any:
        prefix, text = site.render(self.text[0]), values.text(value).strip()
        return prefix + ("" if prefix[-1:].isspace() else self.separator) + text if text else prefix.strip()


class EndsWith(Affix):
    key, stage = "ends_with", Stage.SUFFIX

    def without(self, text: str, affix: str) -> str | None:
        text, affix = text.strip(), affix.strip()
        cut = max(len(text) - len(affix), 0)
        rest, tail = text[:cut], text[cut:]
        splits_word = rest and affix and values.is_letter(affix[0])
        splits_word = splits_word and (values.is_letter(rest[-1]) or rest[-1] == "_")  # "-Ana" is a sign-off
        return rest.rstrip() if self.fold(tail) == self.fold(affix) and not splits_word else None

    def describe(self, show: Show) -> str:
        return f"end with {alternatives(self.text, show)}"

    def repair(self, value: Any, site: Site) -> Any:
        suffix, text = site.render(self.text[0]), values.text(value).strip()
        if self.test(text.rstrip(".!"), site):  # it is there but for a full stop: do not say it twice
            return text.rstrip(".!").rstrip()
        return text + ("" if suffix[:1].isspace() else self.separator) + suffix if text else suffix.strip()


class Contains(Phrases):
    key = "contains"

    def test(self, value: Any, site: Site) -> bool:
        return all(self.fold(site.render(part)) in self.fold(values.text(value)) for part in self.text)

    def describe(self, show: Show) -> str:
        return f"contain {alternatives(self.text, show, 'and')}"


class Tagged(Contains):
    """`contains`, for a tag or a link that means the same wherever it stands, so that a repair may add it."""

    key, stage = "tagged", Stage.PREFIX

    def repair(self, value: Any, site: Site) -> Any:
        text, tags = values.text(value).strip(), map(site.render, self.text)
        return " ".join([text, *(tag for tag in tags if self.fold(tag) not in self.fold(text))]).strip()


class Excludes(Phrases):
    key = "excludes"
    whole_words: bool = False
    except_quoted: bool = False
    """Whether lines that start with > are left alone, being someone else's."""

    def test(self, value: Any, site: Site) -> bool:
        text = self.fold("\n".join(line for line in values.text(value).split("\n") if not self.spares(line)))
        parts = (self.fold(site.render(part)) for part in self.text)
        return not any(values.whole(part).search(text) if self.whole_words else part in text for part in parts)

    def spares(self, line: str) -> bool:
        return self.except_quoted and line.lstrip().startswith(">")

    def describe(self, show: Show) -> str:
        return f"not contain {alternatives(self.text, show)}"


class Matches(Condition):
    """The pattern is found somewhere in the text; anchor it with ^ and $."""

    key, shorthand = "matches", "pattern"
    pattern: Pattern
    meaning: Text | None = None
    """What to say instead of the pattern, to follow "must"."""

    def test(self, value: Any, site: Site) -> bool:
        return regex(self.pattern).search(values.text(value).strip()) is not None

    def describe(self, show: Show) -> str:
        return self.meaning or f"match the pattern {self.pattern}"


class Lowercase(Condition):
    key, stage = "lowercase", Stage.CASE

    def test(self, value: Any, site: Site) -> bool:
        return values.text(value) == values.text(value).lower()

    def describe(self, show: Show) -> str:
        return "be in lower case"

    def repair(self, value: Any, site: Site) -> Any:
        return values.text(value).lower()


class Uppercase(Condition):
    key, stage = "uppercase", Stage.CASE

    def test(self, value: Any, site: Site) -> bool:
        return values.text(value) == values.text(value).upper()

    def describe(self, show: Show) -> str:
        return "be in capitals"

    def repair(self, value: Any, site: Site) -> Any:
        return values.text(value).upper()


class MaxWords(Condition):
    key, shorthand = "max_words", "limit"
    limit: int = Field(ge=1)

    def test(self, value: Any, site: Site) -> bool:
        return values.word_count(values.text(value)) <= self.limit

    def describe(self, show: Show) -> str:
        return f"have at most {self.limit} word{'s' * (self.limit != 1)}"

    def detail(self, value: Any, site: Site) -> str:
        return f"It has {values.word_count(values.text(value))}."


class Computed(Condition):
    """A tag at one end of the text, whose `value` may depend on the `rest` of the text or on the ledger.

    `pattern` recognises a tag. If it has a group, only that part must agree, as a number where it is one.
    """

    stage = Stage.COMPUTED
    end: ClassVar[str]
    value: Annotated[Text, templates.checked("rest", "ledger")]
    pattern: Pattern
    replace_wrong: bool = False
    """Whether a tag with the wrong value is removed. Off, because "gate #3" only looks like one."""

    def test(self, value: Any, site: Site) -> bool:
        rest, found = self.split(values.text(value))
        if found is None:
            return False
        wanted = self.split(site.render(self.value, rest=rest))[1]
        return values.identity(found) == values.identity(wanted) and wanted is not None

    def describe(self, show: Show) -> str:
        return f"{self.end} with {values.quote(show(self.value))}"

    def repair(self, value: Any, site: Site) -> Any:
        text = values.text(value).strip()
        rest = self.split(text)[0] if self.replace_wrong else text
        parts = [rest, site.render(self.value, rest=rest)]
        return " ".join(parts if self.end == "end" else parts[::-1]).strip()

    def split(self, text: str) -> tuple[str, str | None]:
        """The rest of the text, and what its tag says."""
        text = text.strip()
        match = regex(f"(?:{self.pattern})$" if self.end == "end" else f"^(?:{self.pattern})").search(text)
        if match is None:
            return text, None
        return (text[: match.start()] + text[match.end() :]).strip(), match.group(1 if match.groups() else 0)


class ComputedPrefix(Computed):
    key, end = "computed_prefix", "start"


class ComputedSuffix(Computed):
    key, end = "computed_suffix", "end"
