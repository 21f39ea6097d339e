"""Finds the period that a query names: a date, "yesterday", "last week", "in March"."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple

from yaad.model.errors import InvalidInput

_MONTHS = """january february march april may june july august september october november
    december""".split()
_MONTH = "(?P<month>{})\\.?".format(
    "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + "|sept"
)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_UNIT = r"(?P<unit>day|week|month|year)"
_MEASURE = "(?:ms|s|(?:milli)?seconds|[kmg]b|bytes|bits?|px|chars|characters|tokens|rows|lines)"
_DAYS_IN = {"day": 1, "week": 7, "month": 31, "year": 366}
_NUMBERS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "few": 4}
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_NUMBERS)})"
_CHINESE = {
    "今天": "today",
    "昨天": "yesterday",
    "上周": "last week",
    "本周": "this week",
    "这周": "this week",
    "上个月": "last month",
    "这个月": "this month",
    "去年": "last year",
    "今年": "this year",
    "最近": "recently",
}
# Alone, "may" or 2048 is a date only after one of these.
_LED_IN = "|".join(
    rf"(?<=\b{word} )"
    for word in "in,during,since,before,after,until,till,prior to,between,earlier than".split(",")
)
_RANGE = re.compile(r"(?:\bbetween|\bfrom|从)\s*$", re.IGNORECASE)
_JOINT = re.compile(r"\s*(?:(?:and|to|until|till|through)\s+|[到至]\s*)", re.IGNORECASE)
_LONG_AGO = datetime(1971, 1, 1)
_RECENT_DAYS = 14
_ONE_DAY = timedelta(days=1)
_SHORT_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


class Period(NamedTuple):
    """In local time. `rest` is the query without the words that name it.

    `is_strict` if the query draws the line itself, as "before March" does and "in March" does not.
    """

    start: datetime
    end: datetime
    rest: str
    is_strict: bool = False


Span = tuple[datetime, datetime]


def moment(given: str | None) -> datetime | None:
    """An ISO date or time, a length of time ago (`3d`), or words such as `last week`."""
    if given is None:
        return None
    if ago := re.fullmatch(r"(\d{1,4}) ?([mhdw])", given.strip()):
        return datetime.now() - timedelta(**{_SHORT_UNITS[ago[2]]: int(ago[1])})
    try:
        return datetime.fromisoformat(given.strip())
    except ValueError:
        period = find_period(given, datetime.now())
    if period and not period.rest.strip():
        return period.start
    raise InvalidInput(f"Cannot read the time {given!r}. Write 2026-03-31, 3d or yesterday.")


def find_period(query: str, now: datetime) -> Period | None:
    for chinese, english in _CHINESE.items():
        query = query.replace(chinese, f" {english} ")
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if not (found := _first_span(query, today)):
        return None
    before, (start, end), after = found
    if (joint := _JOINT.match(after)) and (opening := _RANGE.search(before)):
        second = _first_span(f"until {after[joint.end() :]}", today)
        if second and second[0] == "until ":
            _, (last, end), after = second
            # With no year, the latest that comes before the end.
            start = (_first_span(f"since {query[opening.end() :]}", last) or found)[1][0]
            return Period(start, end, f"{before[: opening.start()]} {after}", True)
    for lead, trail, bound in _BOUNDS:
        if (words := lead.search(before)) or trail.match(after):
            rest = f"{before[: words.start()] if words else before} {trail.sub('', after)}"
            return Period(*bound(start, end, today + _ONE_DAY), rest, True)
    return Period(start, end, f"{before} {after}")


def _first_span(text: str, today: datetime) -> tuple[str, Span, str] | None:
    """A day, week, month or year, between the text before and after it."""
    spans = []
    for pattern, read in _FORMS:
        if match := pattern.search(text):
            with suppress(ValueError):  # 31 February
                spans.append((match.start(), -match.end(), read(match.groupdict(), today)))
    if not spans:
        return None
    start, end, span = min(spans)
    return text[:start], span, text[-end:]


def _calendar(parts: dict[str, str], today: datetime) -> Span:
    """With no year, the latest one in which the date has come."""
    named = parts.get("month") or "1"
    month = int(named) if named.isdigit() else [m[:3] for m in _MONTHS].index(named[:3].lower()) + 1
    day = int(parts.get("day") or 1)
    year = int(parts.get("year") or today.year - ((month, day) > (today.month, today.day)))
    unit = "day" if parts.get("day") else "month" if parts.get("month") else "year"
    return _whole(unit, datetime(year, month, day))


def _whole(unit: str, day: datetime) -> Span:
    """The calendar day, week, month or year around `day`."""
    if unit == "year":
        return datetime(day.year, 1, 1), datetime(day.year + 1, 1, 1)
    if unit == "month":
        start = day.replace(day=1)
        return start, (start + 32 * _ONE_DAY).replace(day=1)
    start = day - day.weekday() * _ONE_DAY if unit == "week" else day
    return start, start + _DAYS_IN[unit] * _ONE_DAY


def _last(parts: dict[str, str], today: datetime) -> Span:
    """People mean either the calendar's last week or the last seven days, so cover both."""
    unit = parts["unit"].lower()
    start, end = _whole(unit, _whole(unit, today)[0] - _ONE_DAY)
    return start, max(end, today - _ONE_DAY) if unit == "week" else end


def _length(parts: dict[str, str]) -> timedelta:
    count = (parts.get("count") or "1").lower()
    return (_NUMBERS.get(count) or int(count)) * _DAYS_IN[parts["unit"].lower()] * _ONE_DAY


def _ago(parts: dict[str, str], today: datetime) -> Span:
    margin = _DAYS_IN[parts["unit"].lower()] // 2 * _ONE_DAY
    return today - _length(parts) - margin, today - _length(parts) + margin + _ONE_DAY


_READERS: list[tuple[str, Callable[[dict[str, str], datetime], Span]]] = [
    (rf"{_YEAR}[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)", _calendar),
    (rf"(?:{_YEAR}年)?(?P<month>\d\d?)月(?:(?P<day>\d\d?)[日号])?", _calendar),
    (rf"{_DAY}(?: of)? {_MONTH}(?:,? ?{_YEAR})?", _calendar),
    (rf"{_MONTH} {_DAY}(?:,? ?{_YEAR})?", _calendar),
    (rf"{_MONTH},? (?:of )?{_YEAR}", _calendar),
    (rf"(?:{_LED_IN}|(?<=last )|(?<=from )(?=\w+ (?:to|through) )){_MONTH}", _calendar),
    (rf"(?:{_LED_IN}){_YEAR}(?! ?{_MEASURE}\b)", _calendar),
    (rf"{_YEAR}年", _calendar),
    (r"yesterday", lambda _, today: _whole("day", today - _ONE_DAY)),
    (r"today|this morning", lambda _, today: _whole("day", today)),
    (rf"{_COUNT} {_UNIT}s? ago", _ago),
    (
        rf"(?:the last|the past|past|last(?= \w+ \w+s\b)) (?:{_COUNT} )?{_UNIT}s?",
        lambda parts, today: (today - _length(parts), today + _ONE_DAY),
    ),
    (rf"last {_UNIT}", _last),
    (rf"this {_UNIT}", lambda parts, today: _whole(parts["unit"].lower(), today)),
    (r"recent(?:ly)?|lately", lambda _, today: (today - _RECENT_DAYS * _ONE_DAY, today + _ONE_DAY)),
]
_FORMS = [
    (re.compile(rf"(?<!\w)(?<!\w\.)(?:{form})(?![\w(])", re.IGNORECASE | re.ASCII), read)
    for form, read in _READERS
]
# What leads or trails a date to make it one end of the period.
_ENDS: list[tuple[str, str, Callable[[datetime, datetime, datetime], Span]]] = [
    ("before|prior to|earlier than", "之前|以前|前", lambda start, *_: (_LONG_AGO, start)),
    ("until|till|up to", "为止", lambda _, end, __: (_LONG_AGO, end)),
    ("after|later than", "之后|以后|后", lambda _, end, now: (end, max(end, now))),
    ("since", "以来|起", lambda start, _, now: (start, now)),
]
_BOUNDS = [
    (
        re.compile(rf"\b(?:{lead})\s+(?:the\s+|last\s+)?$", re.IGNORECASE),
        re.compile(rf"^\s*(?:{trail})(?![端台])"),  # 前端 is a front end
        bound,
    )
    for lead, trail, bound in _ENDS
]
