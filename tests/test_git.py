"""`--since` and `--staged`, in real repositories."""

import os

import pytest

from sitdoc import pipeline
from sitdoc.config import Settings
from sitdoc.selection import Changed
from tests.repository import Repo, function, module
from tests.support import StandIn

OLD = module(function("first"), function("second"))
SECOND_CHANGED = module(function("first"), function("second", 2))
BOTH_MODES = pytest.mark.parametrize("mode", [["--staged"], ["--since", "HEAD"]], ids=" ".join)


@pytest.fixture
def repo(tmp_path):
    repo = Repo.new(tmp_path / "project")
    repo.commit("a.py", OLD)
    return repo


def annotate(repo, since=None):
    selection = Changed([repo.root], since)
    settings = Settings(min_confidence=0)
    return list(
        pipeline.annotate(selection.files, settings, StandIn(), selection=selection, inplace=True)
    )


def test_since_covers_the_branch_and_uncommitted_work_but_not_what_the_base_gained(repo):
    repo.git("switch", "-c", "topic")
    repo.commit("b.py", function("committed"))
    repo.git("switch", "main")
    repo.commit("a.py", module(function("first", 5), function("second")))
    repo.git("switch", "topic")
    repo.stage("c.py", function("staged"))
    repo.write("a.py", SECOND_CHANGED)
    repo.write("d.py", function("untracked"))
    repo.write("ignored.py", function("ignored"))
    repo.write(".gitignore", "ignored.py\n")
    assert repo.missing("--since", "main") == ["committed", "second", "staged", "untracked"]
    assert repo.missing("--staged") == ["staged"]
    assert repo.missing("--since", "main", "a.py", "d.py", "--exclude", "d.py") == ["second"]


@BOTH_MODES
def test_a_deleted_line_counts_and_a_method_does_not_select_its_siblings(repo, mode):
    code = "class Box:\n  def a(self):\n    x = 1\n    f()\n\n  def b(self):\n    f()\n"
    repo.commit("b.py", code)
    repo.stage("b.py", code.replace("    x = 1\n", ""))
    assert repo.missing(*mode) == ["Box", "Box.a"]


@BOTH_MODES
def test_a_move_is_no_change(repo, mode):
    repo.commit("b.py", module(function("third"), function("fourth"), function("fifth")))
    repo.git("mv", "a.py", "renamed.py")
    repo.stage("b.py", module(function("fifth"), function("third")))
    repo.stage("c.py", module(function("fourth"), function("new")))
    assert repo.missing(*mode) == ["new"]


def test_deleting_a_doc_above_a_function_is_a_change(repo):
    repo.commit("a.js", "/** Does it. */\nexport function f() {}\nexport function g() {}\n")
    repo.stage("a.js", "export function f() {}\nexport function g() {}\n")
    assert repo.missing("--staged") == ["f"]


def test_mending_a_broken_file_selects_only_what_was_mended(repo):
    repo.commit("a.py", OLD + "\ndef mended(:\n    return 1\n")
    repo.stage("a.py", OLD + "\n" + function("mended"))
    assert repo.missing("--staged") == ["mended"]


def test_a_partly_staged_file_gets_docs_for_the_staged_functions_only(repo):
    repo.stage("a.py", module(function("first"), function("second", 2), function("staged")))
    unstaged = [function("unstaged"), function("first", 7), function("second", 3)]
    repo.write("a.py", module(*unstaged, function("staged")))
    before = repo.read("a.py")
    assert repo.missing("--staged") == ["second", "staged"]

    annotate(repo)
    doc = '    """Do the work.\n\n    Returns:\n        Do the work.\n    """\n'
    assert repo.read("a.py").replace(doc, "") == before
    assert repo.missing() == ["first", "unstaged"]


def test_overloads_of_one_name_are_told_apart(repo):
    code = (
        "/** A. */\npublic class A {\n  public void f(int a) {}\n\n  public void f(long b) {}\n}\n"
    )
    repo.commit("A.java", code)
    repo.stage("A.java", code.replace("long b", "long c"))
    repo.write("A.java", code.replace("long b", "long c").replace("int a", "int z"))
    run = repo.sitdoc("check", "--staged")
    assert b"A.java:5: A.f" in run.stdout and b"A.java:3:" not in run.stdout


@pytest.mark.parametrize("since", [None, "HEAD"])
def test_the_index_is_never_written(repo, since):
    repo.commit("touched.py", function("touched"))
    repo.stage("a.py", SECOND_CHANGED)
    os.utime(repo.root / "touched.py", (1, 1))  # `git diff` would refresh the index for this
    index = (repo.root / ".git/index").read_bytes()
    (result,) = annotate(repo, since)
    assert [outcome.name for outcome in result.outcomes] == ["second"]
    assert (repo.root / ".git/index").read_bytes() == index


@pytest.mark.linux
@BOTH_MODES
def test_odd_names_a_subfolder_and_the_users_settings(repo, mode):
    name = 'sub dir/größe "1".py'
    repo.commit(name, OLD)
    for setting in (
        "diff.relative=true diff.noprefix=true diff.renames=copies diff.external=false "
        "color.ui=always core.quotePath=true status.showUntrackedFiles=no "
        "diff.upper.textconv=false"
    ).split():
        repo.git("config", *setting.split("="))
    repo.write(".git/info/attributes", "*.py diff=upper\n")
    repo.stage(name, SECOND_CHANGED)
    repo.stage("outside.py", function("outside"))
    assert repo.missing(*mode, folder="sub dir") == ["second"]
    assert repo.missing(*mode, "..", folder="sub dir") == ["outside", "second"]


@BOTH_MODES
def test_autocrlf(repo, mode):
    repo.commit("b.py", "def commented():\n    return 1  # at the end\n")
    repo.git("config", "core.autocrlf", "true")
    repo.stage("a.py", SECOND_CHANGED.replace("\n", "\r\n"))
    repo.stage("b.py", (repo.read("b.py") + "X = 1\n").replace("\n", "\r\n"))
    assert repo.missing(*mode) == ["second"]


@BOTH_MODES
def test_a_worktree_with_a_detached_head(repo, mode, tmp_path):
    repo.git("worktree", "add", "--detach", tmp_path / "other")
    other = Repo(tmp_path / "other")
    other.stage("a.py", SECOND_CHANGED)
    assert other.missing(*mode) == ["second"]


@pytest.mark.parametrize("mode", [["--staged"], ["--since", "HEAD"], ["--since", "main"]])
def test_before_the_first_commit(tmp_path, mode):
    repo = Repo.new(tmp_path)
    repo.stage("a.py", OLD)
    assert repo.missing(*mode) == ["first", "second"]


def test_a_merge_brings_in_nothing_of_ours(repo):
    repo.git("switch", "-c", "topic")
    repo.commit("ours.py", function("ours"))
    repo.git("switch", "main")
    repo.commit("theirs.py", function("theirs"))
    repo.git("switch", "topic")
    repo.git("merge", "--no-commit", "main")
    repo.stage("theirs.py", module(function("theirs"), function("while_merging")))
    assert repo.missing("--staged") == ["while_merging"]
    assert repo.missing("--since", "main") == ["ours", "while_merging"]


def test_deleted_files_links_and_unchanged_broken_files_are_no_trouble(repo):
    repo.commit("broken.py", "def (")
    os.utime(repo.root / "broken.py", (1, 1))
    repo.git("rm", "a.py")
    (repo.root / "link.py").symlink_to("broken.py")
    run = repo.sitdoc("check", "--since", "HEAD")
    assert (run.returncode, run.stderr) == (0, "No file that sitdoc covers has changed.\n")


@pytest.mark.parametrize("command", ["check", "annotate"])
@pytest.mark.parametrize("ref", ["absent", "", "--output=x", "HEAD:a.py"])
def test_an_unknown_ref_is_an_error(repo, command, ref):
    run = repo.sitdoc(command, f"--since={ref}")
    assert run.returncode == 2 and f"no commit `{ref}`; run `git fetch`" in run.stderr


def test_a_shallow_clone_without_the_base_is_an_error(repo, tmp_path):
    repo.git("switch", "-c", "topic")
    repo.commit("b.py", function("new"))
    repo.git("clone", "--depth=1", "--no-single-branch", repo.root.as_uri(), tmp_path / "clone")
    clone = Repo(tmp_path / "clone")
    run = clone.sitdoc("check", "--since", "origin/main")
    assert run.returncode == 2 and "git fetch --unshallow" in run.stderr
    clone.git("fetch", "--unshallow")
    assert clone.missing("--since", "origin/main") == ["new"]


def test_unrelated_histories_are_an_error(repo):
    repo.git("switch", "--orphan", "apart")
    repo.commit("b.py", function("new"))
    run = repo.sitdoc("check", "--since", "main")
    assert run.returncode == 2 and "shares no history with `main`" in run.stderr


@BOTH_MODES
def test_no_repository_is_an_error(tmp_path, mode):
    run = Repo(tmp_path).sitdoc("check", *mode)
    assert run.returncode == 2 and "not in a git repository; run `git init`" in run.stderr


def test_no_git_is_an_error(repo):
    run = repo.sitdoc("check", "--staged", env={"PATH": ""})
    assert run.returncode == 2 and "git is needed" in run.stderr


def test_annotate_prints_a_patch_for_the_changed_function(repo):
    stale = 'def {}(a):\n    """Do.\n\n    Args:\n        a: A.\n        b: B.\n    """\n    f(a)\n'
    repo.commit("a.py", stale.format("old"))
    repo.stage("a.py", module(stale.format("old"), stale.format("new")))
    repo.write("patch", repo.sitdoc("annotate", "--staged", "--sync").stdout.decode())
    repo.git("apply", "patch")
    assert repo.missing() == ["old"]
