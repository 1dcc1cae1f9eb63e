"""`git apply` makes of a patch exactly what `--inplace` would write."""

import pytest

from sitdoc.docstrings.patch import name_in_patch, patch
from tests.support import annotate, git

CODE = b"def f(a):\n\n    return a\n\n\nclass A:\n    def g(self): ...\n    def h(self): ...\n"


@pytest.fixture
def assert_applies(monkeypatch):
    def check(path, cwd, *options, code=CODE, apply_in=None):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(code)
        monkeypatch.chdir(cwd)
        (result,) = annotate(path, inplace=False)
        change = result.change
        diff = patch(name_in_patch(path), change.source, change.edits, change.new)
        git(*options, "apply", cwd=apply_in or cwd, input=diff)
        assert path.read_bytes() == change.new

    return check


@pytest.mark.parametrize(
    "code",
    [
        CODE.rstrip(),
        b"\xef\xbb\xbf" + CODE,
        CODE.replace(b"\n", b"\r\n"),
        CODE.replace(b"\n", b"\r\n", 5),
        CODE.replace(b"\n", b"\r"),
        CODE.replace(b"\n", b"\r", 2),
        b"# coding: latin-1\n# \xe9\n" + CODE,
    ],
    ids=["no final newline", "BOM", "CRLF", "mixed", "CR", "some CR", "latin-1"],
)
def test_any_way_of_saving_a_file(tmp_path, assert_applies, code):
    assert_applies(tmp_path / "a.py", tmp_path, code=code)


@pytest.mark.parametrize("autocrlf", ["true", "input"])
def test_a_checkout_that_converts_line_endings(tmp_path, assert_applies, autocrlf):
    git("init", cwd=tmp_path)
    code = CODE.replace(b"\n", b"\r\n")
    assert_applies(tmp_path / "a.py", tmp_path, "-c", f"core.autocrlf={autocrlf}", code=code)


@pytest.mark.linux
@pytest.mark.parametrize("name", ["a b.py", 'q"\\.py', "é\t\n.py", "-x.py", "\udce9.py"])
def test_odd_names(tmp_path, assert_applies, name):
    assert_applies(tmp_path / name, tmp_path)


@pytest.mark.parametrize("repositories", [[], ["."], ["sub/clone"], [".", "sub/clone"]])
def test_it_applies_where_sitdoc_ran(tmp_path, assert_applies, repositories):
    for folder in repositories:
        git("init", folder, cwd=tmp_path)
    assert_applies(tmp_path / "sub/clone/a.py", tmp_path / "sub")


def test_a_file_elsewhere_is_named_from_its_own_project(tmp_path, assert_applies):
    (tmp_path / "here").mkdir()
    assert_applies(tmp_path / "there/a.py", tmp_path / "here", apply_in=tmp_path / "there")
