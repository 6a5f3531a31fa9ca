"""Files are written whole or not at all, and never over an input."""

import os
import signal
import subprocess
import sys

import pytest

from knn_hy.errors import InputError
from knn_hy.outfiles import whole_file, write_whole


@pytest.fixture
def old(tmp_path):
    file = tmp_path / "out.txt"
    file.write_text("old")
    return file


def is_untouched(file):
    return list(file.parent.iterdir()) == [file] and file.read_text() == "old"


def test_a_file_is_replaced_through_its_link_and_keeps_its_mode(old):
    old.chmod(0o600)
    link = old.with_name("link")
    link.symlink_to(old)
    write_whole(link, "né")
    assert old.read_bytes() == "né".encode()
    assert old.stat().st_mode & 0o777 == 0o600
    assert sorted(old.parent.iterdir()) == [link, old]


def test_a_failure_leaves_the_old_file(old):
    with pytest.raises(ZeroDivisionError), whole_file(old) as stream:
        stream.write(b"half")
        raise ZeroDivisionError
    assert is_untouched(old)


def test_an_input_is_not_replaced_under_another_name(old):
    with pytest.raises(InputError, match="is an input"):
        write_whole(old, "new", [None, [[1, 2]], old.parent / ".." / old.parent.name / old.name])
    assert is_untouched(old)


def test_sigterm_leaves_no_draft(old):
    program = f"""
import signal
from knn_hy.outfiles import whole_file
with whole_file({str(old)!r}) as stream:
    stream.write(b"half")
    signal.raise_signal(signal.SIGTERM)
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == -signal.SIGTERM
    assert is_untouched(old)


def test_a_short_write_to_unbuffered_output_is_an_error(old):
    program = """
import resource
from knn_hy.outfiles import notice_short_writes
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
notice_short_writes()
print("row\\n" * 1000, end="")
"""
    with old.open("w") as output:
        done = subprocess.run(
            [sys.executable, "-B", "-c", program],
            stdout=output,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
        )
    assert done.returncode != 0
    assert b"File too large" in done.stderr
