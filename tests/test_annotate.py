"""`sitdoc annotate` through the command line, with the real checkpoint."""

import ast
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from sitdoc.summarize.cache import CachedModel
from tests.support import ROOT, StandIn, annotate, git, sitdoc

BASE = ("--model", "base", "--min-confidence", "0")
CODE = "def add(a, b):\n    return a + b\n"


def imports_torch(*arguments, cwd):
    run = sitdoc(*arguments, cwd=cwd, env={"PYTHONPROFILEIMPORTTIME": "1"})
    return " torch\n" in run.stderr


def test_the_main_job(tmp_path):
    git("init", cwd=tmp_path)
    project = shutil.copytree(ROOT / "examples/library", tmp_path / "sub folder/library")
    (project / "größe und maß.py").write_bytes(CODE.replace("\n", "\r\n").encode())
    (project / "broken.py").write_text("def fine(): pass\ndef torn(:\n")
    originals = {path: path.read_bytes() for path in project.glob("*.py")}

    def contents():
        return {path: path.read_bytes() for path in originals}

    diff = sitdoc("annotate", *BASE, cwd=project)
    assert diff.returncode == 2
    assert "error: broken.py:2: syntax error" in diff.stderr
    assert "10 written, 0 withheld, 0 skipped; 1 file left alone" in diff.stderr
    assert contents() == originals

    git("apply", cwd=project, input=diff.stdout)
    patched = contents()
    git("apply", "--reverse", cwd=tmp_path, input=diff.stdout)
    assert contents() == originals

    # The drafts are cached by now, so the model is not loaded again.
    assert not imports_torch("annotate", *BASE, "--inplace", cwd=project)
    assert contents() == patched
    slug = ast.parse(patched[project / "catalog.py"]).body[-1]
    assert re.match(r".*(slug|title).*\n\nArgs:\n    title: ", ast.get_docstring(slug))

    again = sitdoc("annotate", *BASE, "--no-cache", "--exclude", "broken.py", cwd=project)
    assert (again.returncode, again.stdout) == (0, b"")


def test_a_withheld_draft_is_named_and_cached(tmp_path):
    (tmp_path / "a.py").write_text(CODE)
    strict = ("annotate", "--model", "base", "--min-confidence", "1")
    run = sitdoc(*strict, cwd=tmp_path)
    assert (run.returncode, run.stdout) == (0, b"")
    assert "a.py:1: withheld add: the draft" in run.stderr
    assert not imports_torch(*strict, cwd=tmp_path)


def test_a_terminal_gets_colour_and_a_progress_bar(tmp_path):
    (tmp_path / "a.py").write_text(CODE)
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "sitdoc", "annotate", *BASE]
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    process = subprocess.Popen(command, cwd=tmp_path, stdout=theirs, stderr=theirs, env=environment)
    os.close(theirs)
    screen = b""
    # Linux ends a terminal's output with an error.
    with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):
        while chunk := terminal.read(4096):
            screen += chunk
    assert process.wait() == 1
    assert b'\x1b[32m+    """' in screen
    assert b"Writing docs" in screen


def test_an_unusable_device_is_an_error(tmp_path):
    (tmp_path / "a.py").write_text(CODE)
    run = sitdoc("annotate", *BASE, "--device", "abacus", "--inplace", cwd=tmp_path)
    assert run.returncode == 2
    assert "error: cannot use the device abacus" in run.stderr
    assert (tmp_path / "a.py").read_text() == CODE


def test_an_interrupted_run_keeps_its_files_and_drafts(tmp_path):
    class Interrupted(StandIn):
        def draft(self, requests):
            for index, drafts in super().draft(requests):
                if index == 3:
                    signal.raise_signal(signal.SIGINT)
                yield index, drafts

    paths = [tmp_path / f"{name}.py" for name in "ab"]
    for path in paths:
        path.write_text(CODE + CODE.replace("add", "plus"))
    cache = tmp_path / "cache/drafts.sqlite"

    with pytest.raises(KeyboardInterrupt):
        annotate(*paths, model=CachedModel(Interrupted(), cache))
    assert [path.read_text().count("Args:") for path in paths] == [2, 0]

    annotate(*paths, model=CachedModel(rest := StandIn(), cache))
    assert [path.read_text().count("Args:") for path in paths] == [2, 2]
    assert len(rest.asked) == 1


def test_the_cache_tells_inputs_models_and_fields_apart(tmp_path):
    path, cache = tmp_path / "a.py", tmp_path / "drafts.sqlite"

    def is_asked(code, identity="first", **settings):
        path.write_text(code)
        model = StandIn()
        model.identity = identity
        annotate(path, model=CachedModel(model, cache), **settings)
        return bool(model.asked)

    assert is_asked(CODE)
    assert not is_asked("import os\n" + CODE, style="numpy")
    assert is_asked(CODE.replace("+", "-"))
    assert is_asked(CODE, identity="second")
    assert is_asked(CODE, summary_only=True)
    assert b"a + b" not in cache.read_bytes()

    cache.write_bytes(b"not a database" * 100)
    assert is_asked(CODE)
    assert not is_asked(CODE)
