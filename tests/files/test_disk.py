"""Writing a file keeps what the user made of it."""

import os
import stat
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from pyc50._files.disk import write_file

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these are POSIX's owners, links and descriptors")
NOBODY = 65534


@pytest.fixture
def old():
    """A file in a folder that any user can reach."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        (path := Path(folder, "model.json")).write_text("old")
        yield path


@contextmanager
def not_as_root():
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


def full_disk(_):
    raise OSError(28, "No space left on device")


def test_a_read_only_file_is_refused(iris_tree, old):
    old.chmod(0o444)
    with pytest.raises(PermissionError, match=r"read-only.*model.json"):
        iris_tree.save(old)
    assert old.read_text() == "old"


def test_a_file_that_only_others_may_write_is_refused(old):
    old.chmod(0o464)
    if os.geteuid() == 0:
        os.chown(old, NOBODY, NOBODY)
    with not_as_root(), pytest.raises(PermissionError):
        write_file(old, b"new")
    assert old.read_text() == "old"


@pytest.mark.parametrize("content", [b"n", b"longer than before"])
def test_a_writable_file_in_a_read_only_folder_is_written(old, content):
    old.chmod(0o666)
    old.parent.chmod(0o555)
    with not_as_root():
        write_file(old, content)
    assert old.read_bytes() == content


@pytest.mark.parametrize("writer", ["root", "another user"])
def test_the_owner_and_permissions_stay(old, writer):
    old.chmod(0o646)
    if os.geteuid() == 0:
        os.chown(old, 1234, 4321)
    before = old.stat()
    if writer == "root":
        write_file(old, b"new")
    else:
        with not_as_root():
            write_file(old, b"new")
    after = old.stat()
    assert (after.st_uid, after.st_gid, stat.S_IMODE(after.st_mode)) == (before.st_uid, before.st_gid, 0o646)
    assert [path.read_text() for path in old.parent.iterdir()] == ["new"]


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_links_still_lead_to_the_file(old, link):
    link(old, other := old.with_name("other.json"))
    write_file(other, b"new")
    assert (old.read_text(), other.samefile(old)) == ("new", True)


@pytest.mark.parametrize("in_place", [False, True])
def test_a_full_disk_leaves_the_old_file(iris_tree, old, monkeypatch, in_place):
    if in_place:
        os.link(old, old.with_name("other.json"))
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*model.json"):
        iris_tree.save(old)
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"] * (1 + in_place)


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_standard_output_is_appended_to(iris, iris_tree, tmp_path, name):
    iris.iloc[:1].to_csv(tmp_path / "new.csv", index=False)
    iris_tree.save(tmp_path / "model.json")
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        files = [tmp_path / "model.json", tmp_path / "new.csv"]
        subprocess.check_call([sys.executable, "-m", "pyc50", "predict", *files, "-o", name], stdout=log)
    assert (tmp_path / "log").read_text() == "earlier\nprediction\nsetosa\n"
