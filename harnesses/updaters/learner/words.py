"""Parts a message into the user's own words, what it cites from a call, and what is pasted from elsewhere."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from habitus.checkers.records import Call

GAP = "…"
QUOTED = re.compile(r"""["“„«「`]([^"“”»」`\n]+)["”“»」`]|(?<!\w)['‘]((?:[^'‘’\n]|(?<=\w)['’](?=\w))+)['’](?!\w)""")
LONGEST_QUOTE = 7
"""In words. More than that between quotation marks is someone's prose, not a phrase for a rule."""
_PASTED = re.compile(
    r"(?ims)```.*?(?:```|\Z)|^[ \t]*>[^\n]*|^[ \t-]*(?:from:|subject:|forwarded message|original message).*"
    r"""|(?<=:)[ \t]*\n(?![ \t]*(?:[-*•]|\d+[.)]) ).*|["“«「][^"“”»」]*\n[^"“”»」]*["”»」]"""
)
_REPORTED = re.compile(r"(?i)\b(?:says|said|wrote|writes|reads|told me|asks|asked)\b[^.!?\"“'‘]{0,20}$")
_ENGLISH = re.compile(
    r"(?i)\b(?:the|my|you|your|is|not|never|always|be|with|of|and|that|this|it|don'?t|every|please|should|for|from"
    r"|must|only|too|before|after|than|what|any|at|off|when|stop|make|keep|ask|more|all|if|just|thanks?|day|week|up"
    r"|out|can|texts?|needs?|them|they|their|instead|would|could|were|have|into|about|like|notes|payments?)\b"
)


@dataclass(frozen=True)
class Citation:
    call: Call
    field: str


@dataclass(frozen=True)
class Words:
    text: str
    """What the user said themselves, with a gap where something was cited or pasted."""
    cited: tuple[Citation, ...] = ()
    pasted: bool = False
    foreign: bool = False
    gloss: str = ""
    """Foreign words in English. Cues are looked for here, and phrases for a rule in the original."""
    context: str = ""
    """The message that these words are a part of, or answer a question about."""
    cues: bool = True
    """Whether cues may rule a choice out."""

    def has(self, cue: str) -> bool:
        return re.search(cue, self.unquoted, re.IGNORECASE) is not None

    def allows(self, cue: str) -> bool:
        return not self.cues or self.has(cue)

    @cached_property
    def unquoted(self) -> str:
        """Without any quotation long enough to be an instruction. This alone decides what kind of wish it is."""
        return QUOTED.sub(lambda match: match[0] if len(match[0].split()) < 3 else f'"{GAP}"', self.gloss or self.text)


def own_words(message: str, calls: Sequence[Call] = ()) -> Words:
    text, cited = message.strip(), list[Citation]()
    arguments = [(call, key, value) for call in calls for key, value in call.args.items() if isinstance(value, str)]
    spans = [(span, Citation(call, key)) for call, key, value in arguments for span in _cites(text, value.strip())]
    if spans:
        start, end = max((span for span, _ in spans), key=lambda span: span[1] - span[0])
        cited = [citation for span, citation in spans if span == (start, end)]
        text = text[:start] + GAP + text[end:]
    own = QUOTED.sub(_unless_pasted, _PASTED.sub(GAP, text))
    pasted = own != text or "\n" in text or any(len(match[0]) > 40 for match in QUOTED.finditer(text))
    own = " ".join(re.sub("''|\"\"", f"'{GAP}'", own).split())
    too_short_to_tell = own.isascii() and len(own.split()) <= 2
    return Words(own, tuple(cited), pasted, foreign=not (too_short_to_tell or _ENGLISH.search(own)))


def _unless_pasted(match: re.Match[str]) -> str:
    length = len(match[0].split())
    reported = length > 2 and _REPORTED.search(match.string[: match.start()])
    return f'"{GAP}"' if reported or length > LONGEST_QUOTE else match[0]


def _cites(text: str, value: str) -> Iterator[tuple[int, int]]:
    """Where `text` repeats an argument: in quotes, at length, or with its middle left out."""
    if not value:
        return
    if quoted := re.search(rf"""(?<=['"“‘«「`])\s*{re.escape(value[:2_000])}\s*(?=['"”’»」`])""", text):
        yield quoted.span()
    elif " " in value and (start := text.find(value)) >= 0:
        yield start, start + len(value)
    elif len(value) > 12 and (cut := re.search(rf"{re.escape(value[:12])}.*?(…|\.\.\.)", text, re.DOTALL)):
        tails = (size for size in range(min(len(value), 200), 0, -1) if text.startswith(value[-size:], cut.end()))
        if value.startswith(text[cut.start() : cut.start(1)].rstrip()):
            yield cut.start(), cut.end() + next(tails, 0)
