"""The texts that some words could be asking for: a phrase in them, a mark that they name, or part of the profile."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import date

from habitus.checkers import values
from habitus.checkers.records import User
from habitus.checkers.templates import literal
from habitus.harnesses.updaters.learner.words import GAP, QUOTED, Words

MAX_TOKENS = 80
LONGEST_PHRASE = 4
FIRST, LAST = "{{ user.first_name }}", "{{ user.last_name }}"
_INITIALS = ("{{ user.first_name | first | upper }}", "{{ user.last_name | first | upper }}")
_REFERENCES = {
    "<first name>": (r"\b(?:first|given|christian)[ -]?name|\bforename|\bmy (?:own )?name\b", FIRST),
    "<last name>": (r"\b(?:last|family|sur)[ -]?name", LAST),
    "<full name>": (r"\b(?:full|whole) name|first and (?:last|family|sur) ?name", f"{FIRST} {LAST}"),
    "<email address>": (r"\bmy (?:own )?e-?mail address", "{{ user.email }}"),
    "<phone number>": (r"\bmy (?:own )?(?:phone |mobile )?number", "{{ user.phone_number }}"),
    "<today's date>": (r"(?<!due )\bdate\b", "{{ today }}"),
}
_MARKS = {
    r"em[ -]?dash": "—",
    r"en[ -]dash": "–",
    "exclamation": "!",
    "question mark": "?",
    r"full stop|\ba period\b|\bperiods\b": ".",
    "semi-?colon": ";",
    r"\bcommas?\b": ",",
    r"\bcolons?\b": ":",
    "ellips[ie]s": "...",
    "ampersand": "&",
    "asterisk": "*",
}
_FRAMES = {
    "paren|round bracket": "({})",
    "curly|braces": '{{{{ "{{" }}}}{}{{{{ "}}" }}}}',
    "angle bracket": "<{}>",
    "bracket": "[{}]",
    r"\b(?:dash|hyphen)": "-{}",
    "tilde": "~{}",
}
_LEADS = (
    r"with|by|says?|saying|words?|phrase|uses?|using|no|mentions?|includes?|contains?|writ(?:e|ing)|add|put|sign|just"
)
_FILLERS = re.compile(
    r"(?i)a|an|the|my|our|your|any|every|each|all|it|them|that|this|those|these|in|on|at|to|of|for|from|and|or|but|as|no|until|till|today|now"
    r"|with|is|are|be|i|me|you|just|more|please|pls|instead|again|off|like|such|when|if|what|how|so|words?|phrase"
)
_PLAIN_WORD = re.compile(r"[^\W\d_]+(?:['’/-][^\W\d_]+)*")


@dataclass(frozen=True)
class Phrase:
    label: str
    """What the model is shown."""
    texts: tuple[str, ...]
    """As they stand in a rule: one, or those of a list such as "A or B"."""
    sure: bool = False
    """The words single it out, by quoting it or naming it."""
    spare: bool = False
    """Another spelling of the one before, to fall back on. The model is not asked about it."""


def phrases(words: Words, user: User, today: date, known: Collection[str], marked_only: bool = True) -> list[Phrase]:
    """`known` holds lower-case words that name something else here, such as an app or the person in a task."""
    own = {name.lower() for name in user.full_name.split()}
    marked = list(_marked(words, set(known) - own))
    lifted = [replace(p, texts=tuple(_general(text, user, today) for text in p.texts)) for p in marked]
    named = [*_references(words), *(Phrase(mark, (mark,), True) for cue, mark in _MARKS.items() if words.has(cue))]
    lifted = [replace(phrase, sure=phrase.sure or "user." in phrase.texts[0]) for phrase in lifted]
    if any("user." in phrase.texts[0] for phrase in lifted):  # an example outranks a description
        named = [replace(phrase, spare=True) for phrase in named]
    joined = [
        Phrase(f"{one.label} {other.label}", (f"{one.texts[0]} {other.texts[0]}",), True)
        for one in lifted
        for other in named
        if words.has(r"followed by|\bthen\b|\band my\b|\bplus\b") and other.label[0] == "<" and not other.spare
        if not one.spare
    ]
    found = [*joined, *lifted, *named]
    if not (marked_only and (marked or any(phrase.sure for phrase in named))):
        found += [Phrase(run, (literal(run),)) for run in _runs(words, known)]
    return list({phrase.texts: phrase for phrase in reversed(found)}.values())[::-1]


def _marked(words: Words, known: Collection[str]) -> Iterator[Phrase]:
    """What stands out: a quotation, a token with a symbol in it, or a capital in mid-sentence."""
    text, spans = words.text, list[tuple[int, int, bool]]()
    for match in QUOTED.finditer(text):
        spans += [(*match.span(match.lastindex or 0), True)] if GAP not in match[0] else []
    bare = QUOTED.sub(lambda match: "\0" * len(match[0]), text)
    for match in list(re.finditer(r"\[[^\[\]\0]{1,40}\]|(?:[-~–—]+ )?[^\s\0]+", bare))[:MAX_TOKENS]:
        token, start, before = _trimmed(match[0]), match.start(), bare[: match.start()].rstrip()
        if (
            not token
            or GAP in token
            or token.lower() in known
            or re.fullmatch(r"[\d$€£.,:()-]+|[–—]|\(\w+|\w+\)", token)
        ):
            continue
        if re.match("[-–—] ", token) and not re.search(r"(?i)(?:with|:)$", before):
            continue
        if not _PLAIN_WORD.fullmatch(token):
            spans += [(start, start + len(token), True)] if token.isascii() or len(token) < 12 else []
        elif token[0].isupper() and before and not re.search(r"(?i)(?:[.!?]|\b(?:to|for|from|on|via))$", before):
            if spans and not spans[-1][2] and spans[-1][1] + 1 == start:
                start = spans.pop()[0]
            spans += [(start, match.start() + len(token), False)] if not re.match(r"I\b", token) else []
    for group in _lists(sorted(spans), text):
        texts = tuple(text[start:end].strip() for start, end, _ in group)
        (start, end, sure), following = group[0], re.match(r"(?: [a-z]+){1,2}(?=[.,!?]|$)", bare[group[0][1] :])
        yield Phrase(" or ".join(texts), texts, sure or len(group) > 1)
        if len(group) == 1 and not sure and following and not any(map(_FILLERS.fullmatch, following[0].split())):
            yield Phrase(texts[0] + following[0], (texts[0] + following[0],))
        if len(group) == 1 and bare[end : end + 1] in ("!", ":", ","):
            yield Phrase(text[start : end + 1], (text[start : end + 1],), spare=True)


def _trimmed(token: str) -> str:
    return token if re.fullmatch(r"(?:\w\.){2,}|[:;]-?[()DP]", token) else token.rstrip(".,;:!?。，、")


def _lists(spans: list[tuple[int, int, bool]], text: str) -> Iterator[list[tuple[int, int, bool]]]:
    """Spans that are joined as in "A, B or C" go together."""
    run: list[tuple[int, int, bool]] = []
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        run.append(span)
        joint = text[span[1] : following[0]].strip(" '\"“”‘’") if following else ""
        if joint not in (",", "or", ", or", "nor", "/"):
            yield from [run] if re.search(r"or\b|/", text[run[0][1] : run[-1][0]]) else ([one] for one in run)
            run = []


def _runs(words: Words, known: Collection[str]) -> Iterator[str]:
    """Short runs of the words. In English only those that a word such as "with" leads into: "my usual line" is none."""
    for clause in re.split(rf"[.,;:!?{GAP}\"“”]", words.text):
        tokens = clause.split()[:MAX_TOKENS]
        for start, first in enumerate(tokens):
            before = tokens[start - 1] if start else ""
            led = re.fullmatch(_LEADS if len(first) > 1 else f"{_LEADS}|an?", before, re.IGNORECASE)
            if (
                words.foreign
                or not words.cues
                or (led and not _FILLERS.fullmatch(first) and first.lower() not in known)
            ):
                runs = (tokens[start:end] for end in range(start + 1, min(start + LONGEST_PHRASE, len(tokens)) + 1))
                yield from (" ".join(run) for run in runs if not _FILLERS.fullmatch(run[-1]) or run[-1] == "you")


def _references(words: Words) -> Iterator[Phrase]:
    frame = next((frame for cue, frame in _FRAMES.items() if words.has(cue)), "{}")
    found = {label: text for label, (cue, text) in _REFERENCES.items() if words.has(cue)}
    if not words.cues or (not found and words.has(r"\b(?:un)?sign(?:ed)?\b") and not words.has(r"\bwith\b|\binitial")):
        yield from (Phrase(label, (_REFERENCES[label][1],)) for label in list(_REFERENCES)[:3])
    for label, text in found.items():
        if "<full name>" not in found or label not in ("<first name>", "<last name>"):
            yield Phrase(label, (frame.format(text),), True)
    if words.has(r"\binitials\b"):
        plain, stops = "".join(_INITIALS), "".join(f"{letter}." for letter in _INITIALS)
        stopped = words.has(r"\bdot|period|full stop") and not words.has(r"\b(?:no|without) (?:dot|period|full)")
        yield Phrase("<initials>", (frame.format(stops if stopped else plain),), True)
        if not stopped:
            yield Phrase("<initials.>", (frame.format(stops),), True, spare=True)


def _general(text: str, user: User, today: date) -> str:
    """`text` as a value in a rule. Where it spells out the user's name or today's date, it follows them."""
    swaps = {today.isoformat(): "{{ today }}", user.first_name or "": FIRST, user.last_name or "": LAST}
    if literal(text) != text:
        return literal(text)
    if user.first_name and user.last_name:
        one, two = (re.escape(name[0].upper()) for name in (user.first_name, user.last_name))
        text = re.sub(rf"(?<!\w){one}(\.? ?){two}(?!\w)", lambda match: match[1].join(_INITIALS), text)
    for plain, template in swaps.items():
        if plain and "{{" not in text.replace(FIRST, ""):
            text = values.whole(plain).sub(template, text)
    return text
