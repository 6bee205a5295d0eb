"""How a rule of the audit is declared, and what it finds."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from enum import Enum
from typing import Generic, Literal, NamedTuple, TypeVar

from civtools.common.results import as_text

# A save's `AuditContext`, or the `SavePair` of two.
T = TypeVar("T")

Grade = Literal["impossible", "unusual"]
# What a finding is about, such as some advances or a number of units. It identifies the finding
# in another save of the game, where the message can differ.
Subjects = Iterable[Hashable] | Mapping[Hashable, int]
# A rule yields the path that it objects to, a sentence with the evidence, and the subjects. Without
# those, the path is the subject.
Violations = Iterator[tuple[str, str] | tuple[str, str, Subjects]]


class Need(Enum):
    """What a rule cannot do without. The value says why it was left out."""

    COMPLETE_LOG = "the game's log is full"
    NEVER_REBELS = "the log is full, or the human may have become the rebels of a civil war"
    MAP = "the map is missing, or has terrain that does not exist"
    NO_LIBRARY_BUG = "the game's Great Library bug has overwritten the advances and diplomacy"
    EARLIER = "no earlier save was given"
    SAME_PLAYTHROUGH = "the save was not played on from the earlier one"


class AuditFinding(NamedTuple):
    """Something that play cannot do (`impossible`), or was never seen to do (`unusual`)."""

    code: str
    grade: Grade
    path: str
    message: str

    def __str__(self) -> str:
        return as_text(f"{self.grade} {self.code} at {self.path}: {self.message}")


class Rule(NamedTuple, Generic[T]):
    """One verifier, under its code."""

    code: str
    grade: Grade
    needs: tuple[Need, ...]
    verify: Callable[[T], Violations]


class Rules(list[Rule[T]]):
    """The rules on one subject."""

    def impossible(self, *needs: Need) -> Callable[[Callable[[T], Violations]], Rule[T]]:
        """Enter a function that finds what play cannot do. Its name gives the code."""
        return lambda verify: self._register("impossible", needs, verify)

    def unusual(self, *needs: Need) -> Callable[[Callable[[T], Violations]], Rule[T]]:
        """Enter a function that finds what play can do, but was never seen to."""
        return lambda verify: self._register("unusual", needs, verify)

    def _register(
        self, grade: Grade, needs: tuple[Need, ...], verify: Callable[[T], Violations]
    ) -> Rule[T]:
        rule = Rule(verify.__name__.replace("_", "-"), grade, needs, verify)
        self.append(rule)
        return rule
