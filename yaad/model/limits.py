"""Sizes that yaad refuses to exceed, each set well above real use."""

from yaad.model.errors import InvalidInput

TEXT_CHARACTERS = 100_000
QUERY_CHARACTERS = 20_000
QUERY_TERMS = 256  # the rest of a longer query counts for its meaning only
NAME_CHARACTERS = 1_000  # a tag, topic, key, author, session, source, workspace or link label
TAGS = 200
ANCHORS = 500
AVOIDED = 100  # pieces of code, each as long as a name
METADATA_BYTES = 200_000
METADATA_DEPTH = 50
BATCH_NOTES = 1_000_000
RESULTS = 100_000
DEPTH = 20
WEIGHT = 100
IMPORT_FILE_BYTES = 2_000_000_000
JSON_VALUE_BYTES = 100_000_000  # is read whole: a file, or a line of a transcript
OPERATION_BYTES = 2_000_000
SOURCE_FILE_BYTES = 2_000_000  # a larger file is a node, but is not parsed


def check_size(what: str, size: int, limit: int, remedy: str) -> None:
    if size > limit:
        raise InvalidInput(f"Too many {what}: {size:,}, and the limit is {limit:,}. {remedy}.")


def check_count(what: str, value: object, limit: int, least: int = 1) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= limit:
        raise InvalidInput(
            f"{what} is {value!r:.40}. Give a whole number from {least} to {limit:,}."
        )
    return value
