"""Quantities in one form, so that "60 seconds", "one minute" and "一分钟" are equal."""

import re

from yaad.model.lazy import pattern

_DAY = 86_400
_UNITS: dict[str, dict[str, float]] = {
    "time": {
        "ms millisecond 毫秒": 0.001,
        "s sec second 秒钟 秒": 1,
        "min minute 分钟": 60,
        "h hr hour 小时": 3600,
        "d day 天": _DAY,
        "week 星期 周": 7 * _DAY,
        "month 个月": 30 * _DAY,
        "year 年": 360 * _DAY,  # twelve months
    },
    "size": {
        "byte 字节": 1,
        "kb kib kilobyte": 2**10,
        "mb mib mi megabyte": 2**20,
        "gb gib gi gigabyte": 2**30,
        "tb tib terabyte": 2**40,
    },
    "share": {"% percent": 1},
    "clock": {"am pm 点": 1},
    "count": {"time x px 次 个 条 位 台 人 行 份": 1, "k": 1000, "万": 10_000, "million": 10**6},
}
_SCALES = {
    unit: (dimension, scale)
    for dimension, scales in _UNITS.items()
    for units, scale in scales.items()
    for unit in units.split()
}
_SPELT = "zero one two three four five six seven eight nine ten eleven twelve".split()
_DIGITS = "零一二三四五六七八九"
_POWERS = {"十": 10, "百": 100, "千": 1000}
_UNIT = "|".join(
    rf"{unit}s?(?![a-z])" if unit.isascii() else unit
    for unit in sorted(_SCALES, key=len, reverse=True)
)
_IN_WORDS = pattern(
    rf"(?<![\w-])(?:{'|'.join([*_SPELT, 'twice'])})(?![\w-])"
    rf"|(?<![第统唯每同])[{_DIGITS}两十][{_DIGITS}十百千]*(?={_UNIT})",
    re.IGNORECASE | re.ASCII,
)
_PERIODS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
_PERIOD = pattern(rf"(?:{'|'.join(_PERIODS)})(?=[.,;]|$)", re.IGNORECASE | re.ASCII)
_RATE = pattern(r"\bper (second|minute|hour|day)\b")
_QUANTITY = pattern(
    rf"(?<![\w.#/:-])(\d{{1,3}}(?:,\d{{3}})+|\d+(?:\.\d+)?)(?:[ -]?({_UNIT})|-(?=[a-z]{3})|(?![\w:/-]|\.\w))",
    re.IGNORECASE | re.ASCII,
)
_FORMS = {
    "clock": pattern(r"\d\d?:\d\d"),
    "date": pattern(r"\d{4}-\d\d-\d\d"),
    "day": pattern(r"((?:mon|tues|wednes|thurs|fri|satur|sun)day)s?"),
    "version": pattern(r"v?(?<!\d)(\d+(?:\.[\dx]+)+)|v(\d+)"),
    "count": pattern(r"\d+(?:e-?\d+)?"),
}


def mark_quantities(text: str) -> str:
    """Each quantity with a unit becomes one word, such as `§time=60`."""
    spelt_out = _PERIOD.sub(lambda match: f"every 1 {_PERIODS[match[0].lower()]}", text)
    spelt_out = _RATE.sub(r" §per=\1 ", spelt_out)
    return _QUANTITY.sub(_marked, _IN_WORDS.sub(_in_digits, spelt_out))


def value_of(word: str) -> tuple[str, str] | None:
    """The dimension and the amount of a word in lower case."""
    if word.startswith("§") and "=" in word:
        dimension, _, amount = word[1:].partition("=")
        return dimension, amount
    for dimension, form in _FORMS.items():
        if match := form.fullmatch(word):
            return dimension, match[match.lastindex or 0].lstrip("0" if ":" in word else "")
    return None


def _in_digits(match: re.Match[str]) -> str:
    word = match[0].lower()
    if word.isascii():
        return "2x" if word == "twice" else str(_SPELT.index(word))
    total = digit = 0
    for character in word.replace("两", "二"):
        if character in _POWERS:
            total, digit = total + (digit or 1) * _POWERS[character], 0
        else:
            digit = _DIGITS.index(character)
    return str(total + digit)


def _marked(match: re.Match[str]) -> str:
    number, unit = match[1].replace(",", ""), (match[2] or "").lower()
    if not unit:
        return f"{number} "
    dimension, scale = _SCALES.get(unit) or _SCALES[unit[:-1]]
    if dimension == "clock":
        hour = float(number) % 12 + 12 * (unit == "pm") if unit.isascii() else float(number)
        return f" §clock={hour:.0f}:00 "
    return f" §{dimension}={float(number) * scale:.12g} "
