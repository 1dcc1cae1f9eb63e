"""A file is either whole and old, or whole and new."""

import os
from pathlib import Path

import pytest

from sitdoc.languages.python import PYTHON
from tests.support import StandIn, annotate

CODE = "def f():\n    return 1\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.py").write_text(CODE)
    return tmp_path / "a.py"


def assert_left_alone(path, cause, content=CODE, **options):
    before = set(path.parent.iterdir())
    (result,) = annotate(path, **options)
    assert cause in str(result.error)
    assert path.read_text() == content
    assert set(path.parent.iterdir()) == before


@pytest.mark.linux
def test_mode_and_symlinks_are_kept(path):
    path.chmod(0o750)
    link = path.with_name("link.py")
    link.symlink_to(path)
    annotate(link)
    assert link.is_symlink()
    assert "Do the work." in path.read_text()
    assert path.stat().st_mode & 0o777 == 0o750


def test_a_save_during_the_run_wins(path):
    class Interrupted(StandIn):
        def draft(self, requests):
            path.write_text("saved = True\n")
            return super().draft(requests)

    assert_left_alone(path, "changed while", "saved = True\n", model=Interrupted())


def test_a_read_only_file_is_left_alone(path):
    path.chmod(0o444)
    assert_left_alone(path, "read-only")


def test_a_hard_linked_file_is_left_alone(path):
    path.with_name("twin").hardlink_to(path)
    assert_left_alone(path, "hard links")


@pytest.mark.parametrize(
    ("owner", "call", "error"),
    [
        (os, "fsync", OSError(28, "No space left on device")),
        (Path, "replace", PermissionError(13, "Access is denied")),
    ],
)
def test_a_failed_write_names_its_cause(path, monkeypatch, owner, call, error):
    def fail(*arguments):
        raise error

    monkeypatch.setattr(owner, call, fail)
    assert_left_alone(path, error.strerror)


@pytest.mark.parametrize("lines", [['"""A."""', "import os"], ['"""A.'], ["# A."]])
def test_an_edit_that_is_more_or_less_than_a_doc_is_refused(path, monkeypatch, lines):
    monkeypatch.setitem(vars(PYTHON), "delimit", lambda *arguments: lines)
    assert_left_alone(path, "left alone")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CODE.encode("utf-16"), "UTF-16"),
        (b"x = 1\n\n\ny = '\xe9'\n", "not valid utf-8"),
        (b"# coding: nonsense\n", "unknown encoding"),
        (b"# coding: undefined\n", "not for text"),
        (b"x = " + b"(" * 5000 + b")" * 5000, "too many nested"),
    ],
    ids=range(5),
)
def test_a_file_that_python_cannot_read_is_refused_with_its_cause(path, content, cause):
    path.write_bytes(content)
    (result,) = annotate(path)
    assert cause in str(result.error)
    assert path.read_bytes() == content
