import string

from hypothesis import given
from hypothesis import strategies as st

from yaad.text.tokenizer import terms


@given(st.text(string.printable) | st.text("aB1_./\\':+# -"))
def test_one_accent_changes_no_other_word(text):
    assert terms(f"{text} é") == [*terms(text), "e"]
