"""A session's name, as yaad keeps it."""

from yaad.model.arguments import check_text


def session_name(given: object) -> str:
    from yaad.text.redaction import Redactor

    return Redactor().name(check_text("session", given)) or ""


def session_name_if_any(given: object) -> str | None:
    return None if given is None else session_name(given)
