"""`check`'s cache and its worker processes, neither of which may change an answer."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from sitdoc import pipeline
from sitdoc.config import Settings
from sitdoc.pipeline import checking
from sitdoc.pipeline.parallel import TASKS_PER_WORKER
from tests.support import git, sitdoc
from tests.test_check import HALF_DOCUMENTED, STALE

HEIR = "from base import Base\n\nclass Heir(Base):\n    def run(self): pass\n"
BASE = "class Base:\n    def run(self): pass\n"
RENAMED = 'def f({0}):\n    """Do.\n\n    Args:\n        old: It.\n    """\n    print({0})\n'
PHP = "<?php\nnamespace A;\nclass {}\n{{\n    public function run() {{}}\n}}\n"
# Files at first, and then a change that alters the report on the first of them.
CHANGES = {
    "itself": ({"a.py": "def f(): pass\n"}, {"a.py": "def g(): pass\n"}),
    "a base": ({"a.py": HEIR, "base.py": BASE}, {"base.py": BASE.replace("run", "fly")}),
    "a base that appears": ({"a.py": HEIR}, {"base.py": BASE}),
    "a base that another file read first": (
        {"b.py": HEIR, "a.py": HEIR, "base.py": BASE},
        {"base.py": BASE.replace("run", "fly")},
    ),
    "a folder that becomes a package": (
        {"p/a.py": HEIR, "p/base.py": BASE},
        {"p/__init__.py": ""},
    ),
    "a re-export": (
        {"p/_a.py": "def f(): pass\n", "p/__init__.py": ""},
        {"p/b.py": "from ._a import f as f\n"},
    ),
    "a Ruby superclass": (
        {"a.rb": "class A < Base\n  def run\n  end\nend\n"},
        {"base.rb": "class Base\n  def run\n  end\nend\n"},
    ),
    "a PHP base": ({"B.php": PHP.format("B extends C")}, {"C.php": PHP.format("C")}),
    "the settings": ({"a.py": "def _f(): pass\n"}, {"sitdoc.toml": "all = true\n"}),
}


def save(folder, files):
    for name, code in files.items():
        file = folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(code)
        os.utime(file, (0, 0))


def findings(folder, *options):
    run = sitdoc("check", "--format", "json", *options, cwd=folder)
    return json.loads(run.stdout)["findings"]


def test_a_change_to_anything_that_a_report_rests_on_is_seen(tmp_path):
    """Also when the changed file keeps its size and its time."""
    for name, (files, _) in CHANGES.items():
        save(tmp_path / name, {**files, "setup.py": ""})
    before = findings(tmp_path)
    for name, (_, change) in CHANGES.items():
        save(tmp_path / name, change)
    after = findings(tmp_path)

    assert after == findings(tmp_path, "--no-cache")
    for name, (files, _) in CHANGES.items():
        path = f"{name}/{next(iter(files))}"
        assert [f for f in before if f["path"] == path] != [f for f in after if f["path"] == path]


def test_a_commit_that_ends_the_proof_of_a_rename_is_seen(tmp_path):
    def rules_after_committing_then_saving(code):
        git("add", ".", cwd=tmp_path)
        git("commit", "-m", "Change", cwd=tmp_path)
        save(tmp_path, {"a.py": code})
        return {finding["rule"] for finding in findings(tmp_path)}

    git("init", cwd=tmp_path)
    save(tmp_path, {"a.py": RENAMED.format("old")})
    assert rules_after_committing_then_saving(RENAMED.format("newer")) == {"renamed-parameter"}
    assert "removed-parameter" in rules_after_committing_then_saving(RENAMED.format("newer"))


def test_no_cache_writes_nothing(tmp_path):
    save(tmp_path, {"a.py": STALE})
    assert findings(tmp_path, "--no-cache")
    assert not list(Path(os.environ["XDG_CACHE_HOME"]).rglob("reports"))


def test_kept_reports_are_whole_and_need_no_parsing(tmp_path, monkeypatch):
    save(tmp_path, {"a.py": HALF_DOCUMENTED, "b.py": STALE, "c.ts": "interface A<in T> {}\n"})
    files, cache = sorted(tmp_path.iterdir()), tmp_path / "cache"
    fresh = list(pipeline.check(files, Settings(), cache_in=cache))
    monkeypatch.delattr(checking, "parse")
    assert list(pipeline.check(files, Settings(), cache_in=cache)) == fresh


@pytest.mark.parametrize(
    "damage", [lambda b: b[:-9], lambda b: b.replace(b"bare", b"bore"), lambda b: b"\xff"]
)
def test_a_damaged_or_unusable_cache_changes_nothing(tmp_path, damage):
    save(tmp_path, {"a.py": HALF_DOCUMENTED})
    files, cache = [tmp_path / "a.py"], tmp_path / "cache"
    fresh = list(pipeline.check(files, Settings(), cache_in=cache))
    (kept,) = cache.iterdir()
    kept.write_bytes(damage(kept.read_bytes()))
    for place in (cache, kept):
        assert list(pipeline.check(files, Settings(), cache_in=place)) == fresh


def test_workers_give_the_same_reports_in_the_same_order(tmp_path):
    codes = [HALF_DOCUMENTED, STALE, HEIR, "\n<<<<<<< a\n>>>>>>> b\n"]
    save(tmp_path, {f"m{n}.py": codes[n % 4] for n in range(2 * TASKS_PER_WORKER)})

    def reports(cores):
        found = pipeline.check(sorted(tmp_path.iterdir()), Settings(), cores=cores)
        return [(str(r.error), r.error.line) if r.error else r for r in found]

    assert reports(cores=2) == reports(cores=1)


def test_workers_run_none_of_the_projects_modules(tmp_path):
    save(tmp_path, {"signal.py": "open('ran', 'w').close()\n"})
    code = "from sitdoc.pipeline.parallel import in_order; print(sum(in_order(abs, [-1] * 200, 2)))"
    # As for the installed command, the current folder is not on the parent's own path.
    command = [sys.executable, "-c", f"import sys; sys.path.remove(''); {code}"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.strip() == b"200"
    assert not (tmp_path / "ran").exists()


if sys.platform != "win32":

    def test_the_cache_is_for_its_user_alone(tmp_path):
        save(tmp_path, {"a.py": STALE})
        assert findings(tmp_path)
        folders = [each for each in Path(os.environ["XDG_CACHE_HOME"]).rglob("*") if each.is_dir()]
        assert {folder.stat().st_mode & 0o777 for folder in folders} == {0o700}

    def test_a_named_pipe_beside_a_module_is_not_read(tmp_path):
        save(tmp_path, {"p/__init__.py": "", "p/_a.py": "def f(): pass\n"})
        os.mkfifo(tmp_path / "p/pipe.py")
        assert sitdoc("check", cwd=tmp_path, timeout=60).returncode == 0

    ENDLESS = """
import time
from sitdoc.cli import console, halting
from sitdoc.pipeline.parallel import in_order
halting.install()
with console.closing():
    for _ in in_order(time.sleep, [0.01] * 100_000, cores=2):
        print(flush=True)
"""

    @pytest.mark.parametrize(
        ("send", "number"),
        [(os.killpg, signal.SIGINT), (os.killpg, signal.SIGTERM), (os.kill, signal.SIGKILL)],
    )
    def test_no_worker_outlives_its_parent(send, number):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        run = subprocess.Popen([sys.executable, "-c", ENDLESS], process_group=0, **pipes)
        assert run.stdout.readline()
        send(run.pid, number)
        # The pipes end only once every process that shares them has.
        _, complaints = run.communicate(timeout=60)
        assert b"Traceback" not in complaints
