"""Indexes a repository and reads back what was stored."""

import tempfile
from pathlib import Path

from yaad.code.checkout import Checkout
from yaad.code.git import Git
from yaad.code.indexer import refresh
from yaad.model.progress import silent
from yaad.store.code_index import CodeIndex


def indexed(repo, folder=None):
    """Each file by its path. Without the `folder` of an earlier index, from scratch."""
    index = CodeIndex(folder or Path(tempfile.mkdtemp(dir=repo.root.parent)), timeout=10)
    refresh(Checkout(Git(repo.root, repo.root / ".git")), index, silent)
    return index.files(index.paths())
