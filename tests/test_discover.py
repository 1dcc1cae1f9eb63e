"""Which files a run covers, seen through `check`, which needs no model."""

import json

import pytest

from tests.support import git, sitdoc


@pytest.fixture
def project(tmp_path):
    git("init", cwd=tmp_path)
    return tmp_path


def save(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("def f():\n    pass\n")


def covered(folder, *arguments):
    run = sitdoc("check", "--format", "json", *arguments, cwd=folder)
    assert run.returncode in (0, 1), run.stderr
    return {file["path"] for file in json.loads(run.stdout)["files"]}


def test_only_the_projects_own_code_is_covered(project):
    own = {"a.py", "src/pkg/build/b.py", "src/pkg/dist/c.py", "odd name é.py"}
    save(project, *own, "build/lib/a.py", "dist/a.py", "pkg/_vendor/a.py", "node_modules/a.py")
    save(project, "my-env/pyvenv.cfg", "my-env/a.py", "module/.git", "module/a.py", "notes.txt")
    assert covered(project) == own


def test_gitignore_is_read_at_every_level(project):
    save(project, "a.py", "x_gen.py", "sub/y_gen.py", "sub/keep_gen.py", "sub/b.py", "sub/c.py")
    (project / ".gitignore").write_bytes(b"\xef\xbb\xbf*_gen.py\r\n\\\r\n")
    (project / "sub/.gitignore").write_text("!keep_gen.py\n/b.py\n")
    (project / ".git/info/exclude").write_text("c.py\n")
    assert covered(project) == {"a.py", "sub/keep_gen.py"}
    assert covered(project / "sub") == {"keep_gen.py"}


@pytest.mark.parametrize(
    "rules",
    [
        "* !*/ !*.py",
        "* !src !a.py",
        "/* !/src/ keep.py",
        "keep.py !src/",
        "lib/** !lib/keep.py",
        "lib/ !lib/keep.py",
        "lib/**/",
    ],
)
def test_gitignore_means_what_it_does_to_git(project, rules):
    save(project, "a.py", "src/a.py", "src/keep.py", "lib/a.py", "lib/keep.py", "lib/sub/keep.py")
    (project / ".gitignore").write_text(rules.replace(" ", "\n"))
    listed = git("ls-files", "--others", "--exclude-standard", "*.py", cwd=project)
    assert covered(project) == set(listed.decode().split())


def test_an_exclude_holds_from_inside_its_folder(tmp_path):
    save(tmp_path, "old/sub/a.py")
    (tmp_path / "sitdoc.toml").write_text('exclude = ["old/"]')
    assert covered(tmp_path / "old/sub") == set()
    save(tmp_path, "here/a.py", "there/b.py")
    assert covered(tmp_path / "here", "../there/b.py", "--exclude", "there") == set()


def test_excludes_hold_for_named_files_too(project):
    save(project, "a.py", "old/b.py", "vendor/c.py", "d.py")
    (project / "sitdoc.toml").write_text('exclude = ["d.py"]')
    assert covered(project, "a.py", "old/b.py", "vendor/c.py", "d.py", "--exclude", "old") == {
        "a.py"
    }


def test_an_exclude_may_be_a_path_as_a_shell_completes_it(project):
    save(project, "old/a.py", "new/b.py", "pkg/new/c.py")
    excludes = ("--exclude", project / "old", "--exclude", "./new/")
    assert covered(project, *excludes) == {"pkg/new/c.py"}


def test_links_neither_loop_nor_lead_out_nor_repeat(project, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    save(project, "pkg/a.py")
    save(outside, "theirs.py")
    (project / "pkg/loop").symlink_to(project)
    (project / "alias.py").symlink_to("pkg/a.py")
    (project / "theirs.py").symlink_to(outside / "theirs.py")
    (project / "self.py").symlink_to("self.py")
    assert covered(project) == {"pkg/a.py"}


def test_finding_no_supported_file_is_said(project):
    save(project, "notes.txt")
    run = sitdoc("annotate", cwd=project)
    assert (run.returncode, run.stdout) == (0, b"")
    assert "No supported file" in run.stderr


def test_a_missing_path_is_an_error(project):
    run = sitdoc("annotate", "nowhere", cwd=project)
    assert (run.returncode, run.stderr) == (2, "error: nowhere: no such file or folder\n")


def test_a_suffix_counts_in_any_case(project):
    save(project, "OLD.PY")
    (project / "b.Js").write_text("export function f() {}\n")
    git("add", ".", cwd=project)
    assert covered(project) == covered(project, "--staged") == {"OLD.PY", "b.Js"}
    assert covered(project, "OLD.PY:f") == {"OLD.PY"}
    assert sitdoc("docs", "--no-model", "--out", "api", cwd=project).returncode == 0
    assert {page.stem for page in project.glob("api/*.md")} == {"OLD", "b", "index"}
    assert "would overwrite" in sitdoc("annotate", "--report", "OLD.PY", cwd=project).stderr
