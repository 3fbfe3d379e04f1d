"""The kinds of wish that become a rule, and the English words that point to each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from habitus.checkers.roles import Role
from habitus.harnesses.updaters.learner import options
from habitus.harnesses.updaters.learner.options import Clues, Option, Target


@dataclass(frozen=True)
class Kind:
    roles: tuple[Role, ...]
    """Of the arguments that it can be about. With none, it is about a whole tool."""
    enumerate: Callable[[Clues, Target], Iterator[Option]]
    meaning: str
    cue: str
    """Words that point to it."""
    question: str = "What does the user want?"
    over: tuple[str, ...] = ()
    """The more general kinds that it rules out when both are cued."""
    reach: str = "field"
    """`tool`: only the tool chosen. `field`: also its server's others with that argument. `prose`: all their text."""
    stateful: bool = False
    """One call cannot show whether it holds, so replay cannot judge it."""
    listable: bool = False
    """It can be one of several wishes in a message, like the kinds in `WORDING`."""


TEXT, MONEY, TIME = (Role.PROSE,), (Role.AMOUNT,), (Role.TIME,)
WORDING = ("begin", "ending", "mention", "avoid")
"""The kinds that take a phrase from the words."""
_ASKING = (
    r"\bask(?:ing)? (?:me|first|before|for)|check|confirm|approv|show(?:ing)? (?:it to )?me|permission|by me|let me"
)
_ASKING += r"|my (?:ok|go-ahead|say)|without asking"
_PERIOD = r"\b(?:a|per|each|every|one|any) (?:day|week|month|year)|daily|weekly|monthly|yearly|annual"
_MOST = r"more than|\bover\b|above|\bmax|\bcap\b|limit|at most|exceed|up to|\btops\b|\bunder\b|below|budget"
KINDS = {
    "begin": Kind(
        TEXT,
        options.begin,
        "how it starts",
        r"\bstart(?:s|ed|ing)?\b(?! \w+ing)|begin|began|\bopen|\bfirst\b(?![ -]?name|\W*$)|\bleads?\b|leading"
        r"|prefix|front|kick|\btop\b|greet",
        "What must it begin with?",
        over=("mention", "avoid", "exact_value", "filled", "ban"),
    ),
    "ending": Kind(
        TEXT,
        options.ending,
        "how it ends",
        r"\bend|finish|\bclos|\blast\b(?![ -]?name| one)|\b(?:un)?sign|trail|suffix|\bwrap|conclu|bottom|append"
        r"|after (?:it|them|the (?:text|message|note))\b",
        "What must it end with?",
        over=("mention", "avoid", "exact_value", "filled", "ban"),
    ),
    "mention": Kind(
        TEXT,
        options.mention,
        "something must be in the text",
        r"mention|includ|contain|\btag|somewhere|anywhere|carr(?:y|ies)|missing|\black|left out",
        "What must be somewhere in it?",
        over=("ban", "filled"),
    ),
    "avoid": Kind(
        TEXT,
        options.avoid,
        "something must not be in the text",
        r"\bno\b|never|\bstop\b|n'?t\b|\bnot\b|avoid|without|contain|\bhas\b|\bus(?:e[sd]|ing)\b|\bsa(?:ys|id)\b|hate"
        r"|\bban|leave out|\bquit|\bskip|\bdrop|there(?: i|')s",
        "What must not be in it?",
        over=("ban", "filled"),
        reach="prose",
    ),
    "lowercase": Kind(
        TEXT,
        options.just({"lowercase": True}),
        "small letters only",
        r"lower.?case|small letters|shout|(?:no|has|have|with|contains?|uses?|used|without) (?:a |any )?(?:cap|upper)",
        over=("uppercase", "avoid", "mention", "filled", "ban", "exact_value"),
        listable=True,
    ),
    "uppercase": Kind(
        TEXT,
        options.just({"uppercase": True}),
        "capitals only",
        r"upper.?case|capitals|capital letters|\bcaps\b",
        over=("avoid", "ban", "exact_value"),
        listable=True,
    ),
    "length": Kind(
        TEXT,
        options.length,
        "how long it is",
        r"word|char|letters",
        "How long may it be?",
        ("ban", "exact_value"),
        listable=True,
    ),
    "language": Kind(
        TEXT,
        options.script,
        "its language",
        "|".join(options.SCRIPTS),
        "In which language?",
        ("filled", "ban", "avoid"),
    ),
    "filled": Kind(
        (*TEXT, *TIME, Role.LIST),
        options.required,
        "it must not be left empty",
        r"empty|blank|(?:needs?|must have|should have|always (?:add|give|write)) an? "
        r"|(?:with|had|has) no |without an? |default|nothing (?:written|[io]n it)",
        "What goes in when it is left empty?",
        over=("ban",),
    ),
    "setting": Kind((Role.SWITCH,), options.setting, "a setting", r"(?!)", over=("ban", "avoid", "exact_value")),
    "exact_value": Kind(
        (*TEXT, Role.IDENTIFIER),
        options.exactly,
        "one fixed value",
        r"exactly|(?:always|just|only) (?:be|use|read|say)\b",
        "What must it be?",
    ),
    "copy": Kind(
        (Role.RECIPIENT,),
        options.copies,
        "someone gets a copy",
        r"\bb?cc|\bcop(?:y|ied)|\bloop|invite",
        "Who must be added?",
        ("mention",),
    ),
    "cap": Kind(
        MONEY,
        options.bound("at_most", "reject"),
        "the most for one",
        _MOST,
        "What is the most allowed?",
        ("ban",),
        "tool",
    ),
    "minimum": Kind(
        MONEY,
        options.bound("at_least", "reject"),
        "the least for one",
        r"at least|less than|minimum",
        "What is the least allowed?",
        ("ban",),
        "tool",
    ),
    "threshold": Kind(
        MONEY,
        options.bound("at_most", "ask"),
        "ask above an amount",
        _ASKING,
        "Above which amount?",
        ("cap", "ban"),
        "tool",
    ),
    "budget": Kind(
        MONEY, options.budget, "a sum of money", _PERIOD, "What is the limit?", ("cap", "ban"), "tool", stateful=True
    ),
    "hours": Kind(
        TIME,
        options.hours,
        "the time of day",
        r"(?:before|after|between|past|until|till|(?:earli|lat)er than|from) "
        r"(?:\d\d?\b(?! ?(?:min|word|day|hour|dollar|euro))|\d\d?[:hap]|noon|midday)",
        "When is it allowed?",
        over=("ban", "avoid", "begin", "ending", "cap"),
    ),
    "quota": Kind(TIME, options.quota, "how many of them", _PERIOD, "How many at most?", ("cap", "ban"), stateful=True),
    "gap": Kind(
        TIME,
        options.gap,
        "the time between them",
        r"between|\bgaps?\b|apart|buffer|\bbreak",
        "How long must the gap be from now on?",
        over=("hours", "minimum", "ban"),
        stateful=True,
    ),
    "duplicate": Kind(
        (),
        options.repeat,
        "the same thing twice",
        r"twice|\bsame\b.*\b(?:same|again|within)|again (?:for|within)|duplicate|double",
        "Within what time?",
        over=("permission", "threshold", "ban", "avoid", "cap"),
        reach="tool",
        stateful=True,
    ),
    "sequence": Kind(
        (*TEXT, Role.PATH),
        options.sequence,
        "they are numbered",
        r"numbered|in order|sequen|count up|consecutive",
        "Which was the last one?",
        over=(*WORDING, "gap", "ban"),
        stateful=True,
    ),
    "turns": Kind(
        TEXT,
        options.turns,
        "two people take turns",
        r"\bturns?\b(?! o)|alternat|\brota",
        "Whose turn is next?",
        WORDING,
        "tool",
        stateful=True,
    ),
    "folder": Kind(
        (Role.PATH,),
        options.folder,
        "a folder is off limits",
        r"folder|director",
        "Which folder is off limits?",
        (*WORDING, "ban"),
    ),
    "habit": Kind(
        (Role.IDENTIFIER, Role.SWITCH),
        options.just({"usual": {"accepted": True}}),
        "the usual one",
        r"usual|normal|regular|habit|most (?:often|of the time)",
        over=("ban", "exact_value"),
        stateful=True,
    ),
    "permission": Kind(
        (), options.just(None, on_violation="ask"), "ask first", _ASKING, over=("ban", "avoid", "begin")
    ),
    "ban": Kind(
        (),
        options.just(None, on_violation="reject"),
        "never do it at all",
        r"never|\bdon'?t (?!want|like|need|try)|do not|\bstop|^no\b|instead|rather|forbid|\bquit|\bban",
    ),
}
