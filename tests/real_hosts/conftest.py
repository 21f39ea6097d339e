import os
import shutil
import subprocess
from pathlib import Path

import pytest
from real_hosts.drivers import ISOLATED, Claude, Codex, Gemini

HOSTS = {each.name: each for each in (Claude, Codex, Gemini)}


@pytest.fixture(params=HOSTS)
def host(request, shop, scratch_home):
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    if "AGENT_HOSTS" not in os.environ:
        give_up("`make test-hosts` installs the hosts")
    if not shutil.which("unshare") or subprocess.run([*ISOLATED, "true"]).returncode:
        give_up("a network namespace cannot be made here, and a host is never run outside one")
    programs = Path(os.environ["AGENT_HOSTS"], "node_modules/.bin")
    return HOSTS[request.param](programs, shop.root, scratch_home)
