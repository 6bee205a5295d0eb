"""How audit rules are declared, and what they return."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from enum import Enum
from typing import Generic, Literal, NamedTuple, TypeVar

from civtools.common.wording import printable

# A save's `AuditContext`, or the `SavePair` of two.
T = TypeVar("T")

Grade = Literal["impossible", "unusual"]
# What a finding is about, such as some advances or a number of units. It identifies the finding
# in another save of the game, where the message can differ.
Subjects = Iterable[Hashable] | Mapping[Hashable, int]
# A rule yields a path, a message with the evidence, and optionally the subjects. By default, the
# path is the subject.
Violations = Iterator[tuple[str, str] | tuple[str, str, Subjects]]


class Need(Enum):
    """A precondition of a rule. The value says why the rule is skipped if it is not met."""

    DOS_SAVE = "the DOS game did not write this save"
    COMPLETE_LOG = "the event log is full"
    NEVER_REBELS = "the event log is full, or the player may have become the rebels in a civil war"
    MAP = "the MAP is missing or has invalid terrain"
    NO_LIBRARY_BUG = "the Great Library bug has overwritten the advances and diplomacy"
    EARLIER = "no earlier save was given"
    SAME_PLAYTHROUGH = "the save is not a continuation of the earlier one"


class AuditFinding(NamedTuple):
    """Something that normal play cannot do (`impossible`), or was never seen to do (`unusual`)."""

    code: str
    grade: Grade
    path: str
    message: str

    def __str__(self) -> str:
        return printable(f"{self.grade} {self.code} at {self.path}: {self.message}")


class Rule(NamedTuple, Generic[T]):
    """A function that finds violations, with its code, grade and preconditions."""

    code: str
    grade: Grade
    needs: tuple[Need, ...]
    verify: Callable[[T], Violations]


class Rules(list[Rule[T]]):
    """The rules on one subject."""

    def impossible(self, *needs: Need) -> Callable[[Callable[[T], Violations]], Rule[T]]:
        """Register a rule for what play cannot do. The function's name becomes the code."""
        return lambda verify: self._register("impossible", needs, verify)

    def unusual(self, *needs: Need) -> Callable[[Callable[[T], Violations]], Rule[T]]:
        """Register a rule for what is possible in play, but was never observed."""
        return lambda verify: self._register("unusual", needs, verify)

    def _register(
        self, grade: Grade, needs: tuple[Need, ...], verify: Callable[[T], Violations]
    ) -> Rule[T]:
        rule = Rule(verify.__name__.replace("_", "-"), grade, needs, verify)
        self.append(rule)
        return rule
