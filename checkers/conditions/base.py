"""What a condition is: it tests a value, describes itself and, where that is safe, repairs the value."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Annotated, Any, ClassVar

from pydantic import PlainSerializer, PlainValidator, TypeAdapter

from habitus.checkers import templates
from habitus.checkers.fields import Slot
from habitus.checkers.forms import Form, known_keys
from habitus.checkers.scene import Scene
from habitus.checkers.totals import Past, Totals

Show = Callable[[Any], Any]
REGISTRY: dict[str, type["Condition"]] = {}


class Stage(IntEnum):
    """Repairs do not commute, so they always run in this order."""

    FILL = 1
    REPLACE = 2
    PREFIX = 3
    SUFFIX = 4
    CASE = 5
    COMPUTED = 6


@dataclass(frozen=True)
class Site:
    """Where a condition is applied: one slot of one call."""

    scene: Scene
    field: str
    slot: Slot
    past: Past
    """The earlier calls that the same rule covers, from a time on."""

    def render(self, value: Any, **extra: Any) -> Any:
        return templates.render(value, lambda: {**self.scene.names(), "ledger": Totals(self.scene, self.past), **extra})


class Condition(Form):
    key: ClassVar[str]
    """Its name in a rule. One that starts with an underscore cannot be written in a file."""
    shorthand: ClassVar[str | None] = None
    """The field that a bare value stands for, as in `max_words: 5`."""
    stage: ClassVar[Stage | None] = None
    """When its repair runs, if it has one."""
    per_item: ClassVar[bool] = True
    """Whether it judges each item of a list, or the list."""
    reads_history: ClassVar[bool] = False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "key" in vars(cls) and not cls.key.startswith("_"):
            REGISTRY[cls.key] = cls

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, dict | Condition):
            return data
        if cls.shorthand:
            return {cls.shorthand: data}
        if data is None or str(data).lower() in ("true", "yes"):
            return {}
        usage = ", ".join(f"{name}: ..." for name in cls.model_fields)
        raise ValueError(f"write it as {cls.key}: {f'{{{usage}}}' if usage else 'true'}, or remove it.")

    def test(self, value: Any, site: Site) -> bool:
        raise NotImplementedError

    def describe(self, show: Show) -> str:
        """What it asks, to follow "must". `show` computes a template where it can."""
        raise NotImplementedError

    def detail(self, value: Any, site: Site) -> str:
        """Anything more that helps to meet the condition after `value` failed it."""
        return ""

    def repair(self, value: Any, site: Site) -> Any:
        """Called only on a value that failed. Returns it unchanged where no repair is safe."""
        return value

    def written(self) -> Any:
        """Its shortest spelling in a file."""
        data = compact(self.model_dump(mode="json", by_alias=True, exclude_defaults=True))
        return data[self.shorthand] if self.shorthand and list(data) == [self.shorthand] else data or True


def compact(data: dict[str, Any]) -> dict[str, Any]:
    return {key: item[0] if isinstance(item, list) and len(item) == 1 else item for key, item in data.items()}


@cache
def _adapter(kind: type[Condition]) -> TypeAdapter[dict[str, Condition]]:
    return TypeAdapter(dict[str, kind])  # type: ignore[valid-type]  # keyed, so that errors name the key


def _read(data: Any) -> tuple[Condition, ...]:
    if isinstance(data, list | tuple):
        return tuple(condition for item in data for condition in _read(item))
    if isinstance(data, Condition):
        return (data,)
    if isinstance(data, str):
        data = {data: True}
    if not isinstance(data, dict) or not data:
        raise ValueError("expected a condition, as in {equals: true}.")
    items = known_keys(data, REGISTRY, "condition").items()
    return tuple(_adapter(REGISTRY[key]).validate_python({key: item})[key] for key, item in items)


def _write(conditions: tuple[Condition, ...]) -> Any:
    merged = {condition.key: condition.written() for condition in conditions}
    return merged if len(merged) == len(conditions) else [{c.key: c.written()} for c in conditions]


Conditions = Annotated[tuple[Condition, ...], PlainValidator(_read), PlainSerializer(_write)]
