"""Bytes become the same text whatever the text looks like, since fingerprints depend on it."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yaad.config.files import decode

ODD = st.text("ab \n\x1bé€“Ã©日本😀\u200bпри") | st.just("# coding: latin-1\né")


@settings(derandomize=True)
@given(ODD, st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]))
def test_unicode_is_read_with_any_line_end(text, encoding):
    assert decode(f"\ufeff{text}".replace("\n", "\r\n").encode(encoding)) == text
    assert decode(text.replace("\n", "\r").encode()) == text


@pytest.mark.parametrize("text", ["é", "“€5”", "x" * 9000 + "ß", "Àéîõü ÿþ"])
def test_what_is_not_utf8_is_windows_1252(text):
    assert decode(text.encode("cp1252")) == text


@settings(derandomize=True)
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"\x81"]), st.binary())
def test_no_bytes_are_refused(mark, data):
    assert "\r" not in decode(mark + data)


def test_a_plain_settings_file_loads_no_detector(repo):
    repo.write({".yaad/config.toml": "[search]\ndefault_limit = 3\n"})
    script = "import sys, yaad; yaad.Yaad.open(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=repo.root, text=True)
    assert "charset_normalizer" not in loaded.split()
