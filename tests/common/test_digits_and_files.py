import errno
import os
import random
import sys

import numpy as np
import pytest

from porstheory.common.digits import from_text, to_text
from porstheory.common.files import write_atomically


def test_digits_agree_with_horners_rule_beyond_pythons_limit():
    limit, source = sys.get_int_max_str_digits(), random.Random(1)
    for length in (1, 19, 20, 4300, 4301, 9000):
        text, number = "7" + "".join(source.choices("0123456789", k=length - 1)), 0
        for digit in text:
            number = 10 * number + int(digit)
        assert (to_text(number), to_text(-number)) == (text, "-" + text)
        assert from_text(text) == -from_text("-" + text) == number
    assert (to_text(0), to_text(np.int64(5)), type(from_text("5"))) == ("0", "5", int)
    assert sys.get_int_max_str_digits() == limit


@pytest.mark.parametrize("text", ["", "1.5", "0x10", "1e3", "ten"])
def test_other_text_is_no_integer(text):
    with pytest.raises(ValueError, match="invalid"):
        from_text(text)


def test_a_file_is_whole_or_untouched(tmp_path, monkeypatch):
    path = tmp_path / "file"
    write_atomically(path, b"old")
    write_atomically(path, b"new")

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space") as caught:
        write_atomically(path, b"newer")
    assert caught.value.filename == str(path)
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"new")]
