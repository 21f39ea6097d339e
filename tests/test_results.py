import dataclasses
import inspect
import pickle
import subprocess
import sys

import pytest

import yaad

RESULTS = [name for name in yaad.__all__ if dataclasses.is_dataclass(getattr(yaad, name))]


@pytest.mark.parametrize("name", RESULTS)
def test_results_are_frozen_dataclasses(name):
    result = getattr(yaad, name)
    names = [field.name for field in dataclasses.fields(result)]
    assert list(inspect.signature(result).parameters) == names
    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(result(*names), names[0], None)


@pytest.mark.parametrize(
    "first_use",
    [
        "assert Observed('a') == Observed('a', None) != Observed('b')",
        "assert list(inspect.signature(Observed).parameters) == ['id', 'dropped']",
        "assert [each.name for each in dataclasses.fields(Observed)] == ['id', 'dropped']",
        "assert Observed.__match_args__ == ('id', 'dropped')",
        "class Mine(Observed): pass\nmine = Mine('a'); mine.own = 1; assert mine.dropped is None",
        "@dataclasses.dataclass(frozen=True)\nclass Mine(Observed):\n    own: int = 1\n"
        "assert dataclasses.astuple(Mine('a')) == ('a', None, 1)",
        "class Mine(Observed):\n    def __init__(self): super().__init__('a')\n"
        "assert Mine().id == 'a'",
        f"sent = pickle.loads({pickle.dumps(yaad.Observed('a'))})\n"
        "with contextlib.suppress(dataclasses.FrozenInstanceError): sent.id = 'b'\n"
        "assert {sent} == {Observed('a')}",
        "sys.setswitchinterval(1e-6)\nwith ThreadPoolExecutor(8) as pool:\n"
        "    assert len(set(pool.map(Observed, 'a' * 8))) == 1",
    ],
)
def test_a_result_is_one_whatever_a_program_first_does_with_it(first_use):
    imports = (
        "import contextlib, dataclasses, inspect, pickle, sys\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from yaad import Observed\n"
    )
    subprocess.run([sys.executable, "-c", imports + first_use], check=True)
