import sys
from contextlib import closing
from pathlib import PureWindowsPath

import pytest
from support import texts

from yaad import Yaad
from yaad.store.sqlite import connect


@pytest.mark.parametrize("name", ["Zoë 转", "100% #1 [it's]"])
def test_a_project_may_have_any_name(tmp_path, name):
    (root := tmp_path / name).mkdir()
    with Yaad.open(root) as memory:
        first = memory.remember("The graph is built").memory.id
        memory.remember("And then it is changed", supersedes=first)
        assert texts(memory.recall("changed")) == ["And then it is changed"]
        assert memory.query("MATCH (m:Memory) RETURN count(m) AS n") == [{"n": 2}]


def test_sqlite_opens_a_unc_path(tmp_path):
    """Elsewhere than on Windows, //tmp/a is /tmp/a."""
    file = tmp_path / "shared.sqlite"
    on_windows = f"//localhost/{file.as_posix().replace(':', '$')}"
    unc = PureWindowsPath(on_windows if sys.platform == "win32" else f"/{file}")
    with closing(connect(unc)) as db:
        db.execute("CREATE TABLE made (a)")
    assert file.stat().st_size
