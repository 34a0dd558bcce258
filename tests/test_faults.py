"""The list of planted faults keeps up with the source."""

from pathlib import Path

import pytest

import porstheory
from tests.faults import FAULTS


@pytest.mark.parametrize("module", FAULTS)
def test_each_fault_has_one_place_and_is_valid_python(module):
    source = (Path(porstheory.__file__).parent / module).read_text("utf-8")
    for name, right, wrong in FAULTS[module]:
        assert source.count(right) == 1, name
        compile(source.replace(right, wrong), module, "exec")
