"""The hooks, as .pre-commit-hooks.yaml defines them, under the real pre-commit."""

import os
import re
import shlex
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest
import yaml

from sitdoc.languages import SUFFIXES
from sitdoc.results import Status
from sitdoc.summarize.cache import CachedModel
from sitdoc.summarize.deadline import TimedModel
from tests.repository import Repo, function, module
from tests.support import ROOT, StandIn, annotate

MANIFEST = ROOT / ".pre-commit-hooks.yaml"
HOOKS = {hook["id"]: hook for hook in yaml.safe_load(MANIFEST.read_text())}
RUFF = {"id": "ruff", "name": "ruff", "entry": "ruff format --no-cache", "types": ["python"]}
OLD = module(function("first"), function("second"))
SECOND_CHANGED = module(function("first"), function("second", 2))
SETTINGS = 'model = "base"\nmin-confidence = 0\nsummary-only = true\n'


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.fspath(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PRE_COMMIT_HOME", os.fspath(tmp_path / "pre-commit"))
    repo = Repo.new(tmp_path / "project")
    repo.git("config", "user.name", "Test")
    repo.git("config", "user.email", "test@example.invalid")
    repo.write("sitdoc.toml", SETTINGS)
    repo.write("a.py", OLD)
    repo.write("b.py", function("other"))
    return repo


def install(repo, *hooks):
    """Install hooks that run this environment's sitdoc, and so need none of their own."""
    local = [hook | {"language": "system"} for hook in hooks]
    repo.commit(
        ".pre-commit-config.yaml", yaml.dump({"repos": [{"repo": "local", "hooks": local}]})
    )
    assert run(repo, "pre-commit install").returncode == 0


def run(repo, command, **env):
    return subprocess.run(
        shlex.split(command),
        cwd=repo.root,
        env=os.environ | env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def faulted(repo, command):
    """Return the names that `sitdoc-check` reports."""
    done = run(repo, command)
    names = re.findall(r"^\S+:\d+: (\w+): ", done.stdout, re.MULTILINE)
    assert bool(done.returncode) == bool(names), done.stdout
    return sorted(names)


def test_the_manifest_is_valid_and_names_every_suffix(repo):
    assert run(repo, f"pre-commit validate-manifest {shlex.quote(str(MANIFEST))}").returncode == 0
    names = [f"a{suffix}" for each in SUFFIXES for suffix in (each, each.upper())]
    assert all(re.search(HOOKS["sitdoc"]["files"], name) for name in names)


def test_the_manual_lists_the_suffixes_that_are_read():
    manual = (ROOT / "docs/languages.md").read_text("utf-8")
    cells = re.findall(r"^\| \w+ \| ((?:`\.\w+` )+)\|", manual, re.MULTILINE)
    assert sorted("".join(cells).replace("`", "").split()) == sorted(SUFFIXES)


def test_each_way_to_commit_covers_what_it_commits(repo):
    install(repo, HOOKS["sitdoc-check"])
    repo.stage("c.py", function("staged"))
    repo.write("a.py", SECOND_CHANGED)
    repo.write("d.py", function("untracked"))
    assert faulted(repo, "git commit -m Change") == ["staged"]
    assert faulted(repo, "git commit -a -m Change") == ["second", "staged"]
    assert faulted(repo, "git commit a.py -m Change") == ["second"]
    assert faulted(repo, "git commit --amend -m Change") == ["staged"]
    assert repo.read("a.py") == SECOND_CHANGED


def test_a_commit_in_a_worktree(repo, tmp_path):
    install(repo, HOOKS["sitdoc-check"])
    repo.git("worktree", "add", tmp_path / "other")
    other = Repo(tmp_path / "other")
    other.write("a.py", SECOND_CHANGED)
    assert faulted(other, "git commit -a -m Change") == ["second"]


def test_all_files_covers_them_whole_and_a_ref_covers_what_changed(repo):
    install(repo, HOOKS["sitdoc-check"])
    repo.commit("a.py", SECOND_CHANGED)
    assert faulted(repo, "pre-commit run --all-files") == ["first", "other", "second"]
    assert faulted(repo, "pre-commit run --from-ref HEAD~ --to-ref HEAD") == ["second"]


@pytest.mark.parametrize("settled", ["ours", "both"])
def test_a_merge_leaves_both_sides_functions_alone(repo, settled):
    install(repo, HOOKS["sitdoc"], HOOKS["sitdoc-check"])
    repo.git("switch", "-c", "topic")
    repo.write("c.py", function("theirs_apart"))
    repo.commit("a.py", module(OLD, function("theirs", 2)))
    repo.git("switch", "main")
    ours = module(OLD, function("ours", 3))
    repo.commit("a.py", ours)
    assert "CONFLICT" in run(repo, "git merge topic").stdout
    repo.stage("a.py", ours if settled == "ours" else module(ours, function("theirs", 2)))
    assert faulted(repo, "git commit --no-edit") == []
    assert repo.git("status", "--porcelain") == ""


def test_a_new_function_gets_its_doc_beside_ruff_format(repo):
    install(repo, RUFF, HOOKS["sitdoc"], RUFF | {"id": "ruff-after"}, HOOKS["sitdoc-check"])
    repo.stage("a.py", OLD + "def area(width,height): return width*height\n")
    repo.write("b.py", function("other", 2))

    first = run(repo, "git commit -m Change")
    assert "a.py:9: written area" in first.stdout and "`# sitdoc: skip`" in first.stdout
    assert re.findall(r"\.(Passed|Failed)", first.stdout) == ["Failed"] * 2 + ["Passed"] * 2
    expected = re.escape(module(OLD, "def area(width, height):\n"))
    assert re.fullmatch(
        expected + r'    r?""".+"""\n    return width \* height\n', repo.read("a.py")
    )

    repo.git("add", "a.py")
    assert run(repo, "git commit -m Change").returncode == 0
    assert repo.git("status", "--porcelain") == " M b.py\n"


def test_unstaged_work_beside_an_edit_survives_the_hook(repo):
    install(repo, HOOKS["sitdoc"] | {"args": ["--sync"]})
    stale = 'def f(a):\n    """Do.\n\n    Args:\n        a: A.\n        b: B.\n    """\n    g(a)\n'
    repo.stage("c.py", stale)
    repo.write("c.py", unstaged := stale.replace("g(a)", "h(a)"))
    assert "Rolling back" in run(repo, "git commit -m Change").stdout
    assert repo.read("c.py") == unstaged
    assert repo.sitdoc("annotate", "--staged", "--inplace", "--sync").returncode == 0
    assert repo.read("c.py") == unstaged.replace("        b: B.\n", "")


def test_all_files_writes_until_the_time_limit_and_names_what_is_left(repo):
    repo.write("sitdoc.toml", SETTINGS + "hook-seconds = 0\n")
    repo.write("b.py", module(*(function(name) for name in ("third", "fourth", "fifth"))))
    install(repo, HOOKS["sitdoc"])
    output = run(repo, "pre-commit run --all-files").stdout
    (left,) = repo.missing()
    assert f"left {left}: the time limit of 0 seconds ran out" in output
    assert "4 written, 0 withheld, 0 skipped, 1 left." in output


def test_runs_that_are_out_of_time_keep_what_is_finished_and_come_to_an_end(tmp_path):
    files = [tmp_path / f"{name}.py" for name in "ab"]
    for file in files:
        file.write_text(module(*(function(f"f{number}") for number in range(5))))

    def statuses():
        # Each look at this clock takes a second.
        timed = TimedModel(StandIn(), seconds=2, clock=count().__next__)
        results = annotate(*files, model=CachedModel(timed, tmp_path / "drafts"))
        return [outcome.status for result in results for outcome in result.outcomes]

    assert statuses() == [Status.WRITTEN] * 8 + [Status.LEFT] * 2
    assert statuses() == [Status.WRITTEN] * 2


def test_with_nothing_to_write_nothing_heavy_is_imported(repo):
    install(repo, HOOKS["sitdoc"])
    repo.stage("a.py", module(OLD, 'def new():\n    """Do it."""\n'))
    done = run(repo, "git commit -m Change", PYTHONPROFILEIMPORTTIME="1")
    imported = set(re.findall(r"^import time:.*\| +(\S+)$", done.stdout, re.MULTILINE))
    assert done.returncode == 0 and "sitdoc.pipeline" in imported
    assert not imported & {"torch", "jinja2", "huggingface_hub", "numpy", "libcst", "rich.console"}


@pytest.mark.parametrize("hook", ["sitdoc", "sitdoc-docs"])
def test_a_hook_never_downloads_and_gives_the_command_that_does(repo, hook, tmp_path):
    install(repo, HOOKS[hook])
    repo.stage("a.py", SECOND_CHANGED)
    done = run(repo, "git commit -m Change", HF_HOME=os.fspath(tmp_path / "empty"))
    script = shlex.quote(str(Path(sys.executable).with_name("sitdoc")))
    assert done.returncode and f"Run this once: {script} fetch --model base\n" in done.stdout
    assert not list(tmp_path.glob("empty/**/*.json"))
    assert repo.git("status", "--porcelain") == "M  a.py\n"


def test_the_docs_hook_keeps_the_pages_in_step(repo):
    hook = HOOKS["sitdoc-docs"]
    install(repo, hook | {"args": [*hook["args"], "--no-model"]})
    # pre-commit does not notice new files, so the hook has to fail by itself.
    assert run(repo, "pre-commit run").returncode == 1
    repo.commit()
    repo.write("untracked.py", function("not_committed"))
    repo.stage("a.py", module(OLD, 'def new():\n    """Count the sheep."""\n'))
    assert "files were modified" in run(repo, "git commit -m Change").stdout
    assert "Count the sheep." in repo.git("diff", "docs")
    assert run(repo, "git commit -a -m Change").returncode == 0
    assert repo.git("status", "--porcelain") == "?? untracked.py\n"
