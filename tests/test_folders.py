"""The user's folders follow the XDG spec, and a cache is never worse than none."""

import os

import pytest

from knn_hy.folders import Cache, state_folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, "relative")
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def unwritable(tmp_path):
    (tmp_path / "file").touch()  # not even root can write inside a file
    return tmp_path / "file" / "folder"


def test_relative_paths_are_ignored(home, unwritable):
    assert state_folder() == home / ".local" / "state" / "knn-hy"
    Cache(unwritable).write("name", b"content")
    assert (home / ".cache" / "knn-hy" / "name").exists()
    assert Cache(unwritable).read("name") == b"content"
    assert not (home.parent / "relative").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX modes")
def test_new_folders_are_private_and_old_ones_keep_their_modes(home, unwritable, monkeypatch):
    home.mkdir()
    home.chmod(0o755)
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "a" / "b"))
    assert state_folder() == home / "a" / "b" / "knn-hy"
    Cache(unwritable).write("name", b"content")
    assert [path.stat().st_mode & 0o777 for path in home.rglob("*") if path.is_dir()] == [0o700] * 5
    assert home.stat().st_mode & 0o777 == 0o755


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda saved: saved[:-1], lambda saved: saved[:50] + bytes(9) + saved[59:]],
    ids=["emptied", "cut short", "zeroed"],
)
def test_a_damaged_or_stale_file_counts_as_absent(tmp_path, damage):
    cache, file = Cache(tmp_path), tmp_path / "name"
    cache.write("name", b"content" * 20, b"stamp")
    assert cache.read("name", b"stamp") == b"content" * 20
    assert cache.read("name", b"other") is None
    file.write_bytes(damage(file.read_bytes()))
    assert cache.read("name", b"stamp") is None


def test_with_nowhere_to_write(unwritable, monkeypatch):
    for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(name, str(unwritable))
    Cache(unwritable).write("name", b"content")
    assert Cache(unwritable).read("name") is None
    with pytest.raises(OSError):
        state_folder()
