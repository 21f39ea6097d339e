"""A date as people write one in a note or a record."""

import re
from datetime import UTC, datetime

from dateutil import parser

from yaad.model.errors import InvalidInput


def read_date(text: str) -> datetime:
    """UTC unless it says otherwise, so that every reader agrees. An ambiguous one is refused."""
    spelled = re.sub(" ?[年月] ?", "-", " ".join(text.split())).replace("日", "")
    # With a dot the day comes first wherever it is written, and after a year the month does.
    orders = [True] if re.match(r"\d\d?\.\d", spelled) else [False, True]
    try:
        readings = {
            parser.parse(
                spelled, default=datetime(year, 1, 1), dayfirst=by_day, tzinfos=_named_zone
            )
            for by_day in ([False] if re.match(r"\d{4}", spelled) else orders)
            for year in (2000, 2004)  # if these differ, it names no year
        }
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) != 1:
        cause = "can be read in several ways" if readings else "cannot be read"
        raise InvalidInput(f"The date {text!r:.40} {cause}. Write it as YYYY-MM-DD.")
    (moment,) = readings
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _named_zone(_: str | None, offset: int | None) -> int:
    return offset or 0
