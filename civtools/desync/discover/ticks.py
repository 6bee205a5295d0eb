"""The tick in a file's name.

Every number that varies between the names of a series is one way to order them. The tick is
accepted only if all of those orders agree.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from civtools.common.errors import CivError

_DECIMAL = re.compile(r"[0-9]+")
_EXTENSION = re.compile(r"(\.[A-Za-z][A-Za-z0-9]{0,7})*$")
_HEX_WORD = re.compile(r"(?ai)(0x)?[0-9a-f]{1,64}(?![0-9a-z])")
# Year, month and day, and perhaps a time. Only with dots may month and day have one digit.
_DATE = re.compile(
    r"(?a)(?<!\d)(?<!\d\.)(\d{3,4})(?:\.(\d\d?)\.(\d\d?)|[-_](\d\d)[-_](\d\d))"
    r"(?:[T_ -](\d\d)[-_.:](\d\d)(?:[-_.:](\d\d))?)?(?!\d)"
)
_YEAR_LAST_DATE = re.compile(r"([0-3]\d)([0-3]\d)([12]\d{3})")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# The start of a word, also in camel case.
_WORD = r"(?-i:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
_MONTH = re.compile(
    rf"(?ai){_WORD}({'|'.join(_MONTHS)})(r?uary|ch|il|[ey]|ust|t|t?ember|ober)?(?![a-z])"
)
# A year with its era, or a number with a hyphen that can only be a minus sign.
_SIGNED = re.compile(
    rf"(?ai){_WORD}(bce?|ad)[ _-]?\d+|\d+[ _-]?(bce?|ad)(?![ _-]?\d|[a-z])"
    rf"|(?:(?<![^ _=(])|(?<={_WORD}y)|(?<=year))-\d+"
)
_TICK_WORD = re.compile(r"(?i)(^|[^a-z])(t|turn|tick|frame|step|round|state)[ _.-]?$")
_VERSION_WORD = re.compile(r"(?i)(^|[^a-z])(v|version)$")
_SEPARATORS = "_- "
# The name of a state in one of our own bundles.
BUNDLED_STATE = re.compile(r"(?:last-agreed|first-divergent)-(\d+)(?![^.])")


class Number(NamedTuple):
    """A number in a name. A date's value is its digits, as in 14441111.

    The kind `other` orders files but cannot be a tick: a month, a negative year, or a rotated log.
    """

    name: str
    start: int
    end: int
    value: int
    kind: Literal["decimal", "hex", "date", "other"] = "decimal"

    @property
    def text(self) -> str:
        """The number as it is written."""
        return self.name[self.start : self.end]

    @property
    def prefix(self) -> str:
        """The part of the name before it."""
        return self.name[: self.start]

    @property
    def is_labelled(self) -> bool:
        """Whether it follows a word such as "turn"."""
        return bool(_TICK_WORD.search(self.prefix))


# Files by name, each with the number that is its tick.
Series = dict[str, Number]


# Peers usually have the same names, and a watched folder is listed again and again.
@lru_cache(maxsize=2)
def ticks_by_name(names: tuple[str, ...], are_all_states: bool, is_hex: bool) -> Series:
    """Return the tick of each name that is a state. Refuse names with an ambiguous order."""
    if all(map(BUNDLED_STATE.match, names)):
        return ticks_by_pattern(names, BUNDLED_STATE.pattern)
    families: dict[tuple[str, str], list[list[Number]]] = defaultdict(list)
    for name, numbers in _numbers_by_name(names).items():
        if numbers:
            _, dot, suffix = name[numbers[-1].end :].rpartition(".")
            families[numbers[0].prefix.casefold(), dot and suffix.casefold()].append(numbers)
    all_series = [_tick_column(rows) for rows in families.values()]
    counting = [each for each in all_series if len({number.value for number in each}) > 1]
    if not are_all_states:
        labelled = [each for each in all_series if each and each[0].is_labelled]
        plain = [each for each in all_series if each and not _VERSION_WORD.search(each[0].prefix)]
        all_series = counting or labelled or plain or all_series
    ticks = [number for series in all_series for number in series]
    _require_shared_ticks(ticks, subcode="" if counting else "single-files")
    if is_hex or any(number.kind == "hex" for number in ticks):
        # Some series of a game, or some peers, may happen to have no letters.
        ticks = [_as_hex(number) if number.text.isdecimal() else number for number in ticks]
    return {number.name: number for number in ticks}


def _ambiguous(one: str, other: str, subcode: str = "") -> CivError:
    return CivError(f"the order of {one} and {other} is ambiguous", "which-tick", subcode=subcode)


def _as_hex(number: Number) -> Number:
    return number._replace(value=int(number.text, 16), kind="hex")


def _stem_end(name: str) -> int:
    return len(_EXTENSION.sub("", name, count=1))


def _decimal_numbers(name: str) -> list[Number]:
    """Return each run of digits in a name. Its suffix is searched only if the rest has none."""
    matches = list(_DECIMAL.finditer(name, 0, _stem_end(name))) or list(_DECIMAL.finditer(name))
    return [Number(name, *match.span(), int(match[0])) for match in matches]


def _numbers_by_name(names: Sequence[str]) -> dict[str, list[Number]]:
    found = _hex_numbers(names)
    all_names = set(names)
    for name in names:
        numbers = found[name]
        for number in _numbers_in(name, all_names):
            if not any(number.start < taken.end and taken.start < number.end for taken in numbers):
                numbers.append(number)
        numbers.sort(key=lambda number: number.start)
    return found


def _numbers_in(name: str, all_names: set[str]) -> Iterator[Number]:
    """Yield the numbers in a name that are not hexadecimal. Where two overlap, the first counts."""
    for match in _DATE.finditer(name):
        year, month, day, *time = (int(part) for part in match.groups() if part)
        date = Number(name, *match.span(), _date_value(year, month, day, *time), "date")
        is_counter = date.is_labelled and "state" not in date.prefix.lower()
        if 1 <= month <= 12 and 1 <= day <= 31 and not is_counter:
            yield date
    for match in _MONTH.finditer(name, 0, _stem_end(name)):
        yield Number(name, *match.span(), _MONTHS.index(match[1].lower()), "other")
    for match in _SIGNED.finditer(name):
        value = int(_DECIMAL.findall(match[0])[0])
        if "ad" in match[0].lower():
            yield Number(name, *match.span(), value)
        else:
            yield Number(name, *match.span(), -value, "other")
    for number in _decimal_numbers(name):
        # Rotated logs count down: game.log.2 is older than game.log.1, and game.log is the newest.
        base = number.prefix.removesuffix(".")
        has_base = _stem_end(base) < len(base) or base + name[number.end :] in all_names
        if base != number.prefix and has_base and not number.is_labelled:
            number = number._replace(value=-number.value, kind="other")
        yield number


def _date_value(year: int, *parts: int) -> int:
    return int(str(year) + "".join(f"{part:02}" for part in parts))


def _hex_numbers(names: Sequence[str]) -> dict[str, list[Number]]:
    """Return the hexadecimal numbers in each name, judged by all names of the same shape."""
    columns: dict[tuple[str, int], list[Number]] = defaultdict(list)
    for name in names:
        # The suffix is searched too, because a number such as c3 looks like one.
        shape = _DECIMAL.sub("0", _HEX_WORD.sub("#", name))
        for index, match in enumerate(_HEX_WORD.finditer(name)):
            columns[shape.casefold(), index].append(Number(name, *match.span(), value=0))
    found: dict[str, list[Number]] = defaultdict(list)
    for column in filter(_is_hex, columns.values()):
        for number in column:
            found[number.name].append(_as_hex(number))
    return found


def _is_hex(column: list[Number]) -> bool:
    """Return whether some words are hexadecimal. Letters that all share, as in f100, are not."""
    words = [number.text.lower() for number in column]
    leading = _common_start([re.split(r"\d", word)[0] for word in words])
    trailing = _common_start([re.split(r"\d", word)[-1][::-1] for word in words])[::-1]
    cores = {word.removeprefix(leading).removesuffix(trailing) for word in words}
    if all(map(str.isdecimal, cores)) or not any(map(_DECIMAL.search, cores)):
        return False
    has_inner_letter = any(re.search(r"\d[a-fx]+\d|0x", core) for core in cores)
    has_mixed_word = any(re.search(r"\d\D|\D\d", core) for core in cores)
    is_whole_word = words[0].startswith("0x") or not column[0].prefix[-1:].isalnum()
    if is_whole_word and (has_inner_letter or (has_mixed_word and any(map(str.isdecimal, cores)))):
        return True
    if len(cores) > 1:
        cause = f"the number in {column[-1].name} may or may not be hexadecimal"
        raise CivError(cause, "which-tick")
    return False


def _common_start(words: list[str]) -> str:
    return os.path.commonprefix(words)  # noqa: RUF071


def _tick_column(rows: list[list[Number]]) -> list[Number]:
    """Return the number that is the tick in each of some similar names."""
    first, last = rows[0][0].name, rows[-1][0].name
    has_fractions = any(re.search(r"\d[.,]\d", row[0].name) for row in rows)
    if has_fractions and len({len(row) for row in rows}) > 1:
        raise _ambiguous(first, last)
    columns = [list(column) for column in zip(*rows, strict=False)]
    orders = [order for column in columns for order in _orders(column)]
    distinct_rows = len(set(zip(*orders, strict=True)))
    candidates = [
        column
        for column in columns
        if len({number.value for number in column}) == distinct_rows
        and {number.kind for number in column} in ({"decimal"}, {"hex"}, {"date"})
    ]
    labelled = [column for column in candidates if column[0].is_labelled]
    if distinct_rows == 1:
        return next(iter(labelled or candidates[::-1]), [])

    undated = [column for column in candidates if column[0].kind != "date"]
    choices = labelled or undated or candidates
    if len(choices) > 1:
        both = " and ".join(column[0].text for column in choices)
        raise CivError(f"in names such as {first}, either {both} could be the tick", "which-tick")
    if not choices:
        raise _ambiguous(first, last)
    (ticks,) = choices
    for order in orders:
        ranked = sorted(
            (tick.value, key, tick.name) for tick, key in zip(ticks, order, strict=True)
        )
        for (_, earlier_key, earlier), (_, later_key, later) in pairwise(ranked):
            if earlier_key > later_key:
                raise _ambiguous(earlier, later)
    return ticks


def _orders(column: list[Number]) -> Iterator[Sequence[int | Decimal]]:
    """Yield the sort keys for each way to read a column of numbers."""
    yield [number.value for number in column]
    if all(number.text.isdecimal() and re.search(r"\d[.,]$", number.prefix) for number in column):
        yield [Decimal(f"0.{number.text}") for number in column]
    dates = [match for number in column if (match := _YEAR_LAST_DATE.fullmatch(number.text))]
    if len(dates) == len(column):
        for month, day in ((1, 2), (2, 1)):
            if all(1 <= int(date[month]) <= 12 for date in dates):
                yield [int(date[3] + date[month] + date[day]) for date in dates]


def _require_shared_ticks(ticks: list[Number], subcode: str) -> None:
    """Refuse differently named files that are not parts of the same ticks, such as seasons."""
    by_part: dict[str, dict[int, Number]] = defaultdict(dict)
    for number in ticks:
        part = _HEX_WORD.sub("", _MONTH.sub("", part_name(number, keep_numbers=False)))
        by_part[part.casefold()][number.value] = number
    examples = [(next(iter(numbers.values())), numbers) for numbers in by_part.values()]
    examples.sort(key=lambda each: (each[0].is_labelled, len(each[1])), reverse=True)
    for example, numbers in examples[1:]:
        main_example, main_numbers = examples[0]
        if not example.is_labelled and main_numbers.keys().isdisjoint(numbers):
            raise _ambiguous(main_example.name, example.name, subcode)


def part_name(tick: Number, keep_numbers: bool) -> str:
    """Return a file's name within its tick's state, which is the same for all ticks and peers."""
    name = tick.name
    unwanted = [tick]
    if not keep_numbers:
        numbers = _decimal_numbers(name)
        unwanted += [each for each in numbers if each.end <= tick.start or each.start >= tick.end]
    for number in sorted(unwanted, key=lambda number: number.start, reverse=True):
        name = name[: number.start].rstrip(_SEPARATORS) + name[number.end :]
    return name.lstrip(_SEPARATORS) or "state"


def ticks_by_pattern(texts: Sequence[str], pattern: str, is_hex: bool = False) -> Series:
    """Return the tick of each text that a regular expression matches.

    The tick is the first group that matched, or else the whole match. A group named `hex` is
    hexadecimal, one named `countdown` is negated, and `year`, `month` and `day` form a date. If any
    tick has a decimal point, all are counted in thousandths.
    """
    regex = re.compile(pattern)
    ticks = {}
    found = []
    for match in filter(None, map(regex.search, texts)):
        date = [match.groupdict().get(part) or "" for part in ("year", "month", "day")]
        if month := _MONTH.fullmatch(date[1]):
            date[1] = str(_MONTHS.index(month[1].lower()) + 1)
        group = next((index for index, text in enumerate(match.groups(), 1) if text), 0)
        if all(map(_DECIMAL.fullmatch, date)):
            value = _date_value(*map(int, date))
            ticks[match.string] = Number(match.string, *match.span(), value, "date")
        elif re.fullmatch(r"(?ai)(0x)?[0-9a-f]{1,64}|\d{1,15}[.,]\d{1,30}", match[group]):
            sign = -1 if group == regex.groupindex.get("countdown") else 1
            found.append((Number(match.string, *match.span(group), value=0), sign))

    has_fractions = any(re.search("[.,]", number.text) for number, _ in found)
    has_letters = any(re.search("(?i)[a-fx]", number.text) for number, _ in found)
    for number, sign in found:
        if is_hex or has_letters or "hex" in regex.groupindex:
            if has_fractions:
                raise CivError("the pattern matches both hexadecimal and fractions", "which-tick")
            number = _as_hex(number)
        else:
            exact = Decimal(number.text.replace(",", "."))
            number = number._replace(value=int(exact * 1000 if has_fractions else exact))
        ticks[number.name] = number._replace(value=sign * number.value)
    return ticks
