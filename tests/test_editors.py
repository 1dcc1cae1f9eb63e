"""Standard input, single definitions, reports, and how the command line behaves in a shell."""

import json
import os
import signal
import subprocess
import sys
from importlib.metadata import version

import pexpect
import pytest

from sitdoc.cli.report import Tally
from sitdoc.summarize.request import Draft
from tests.repository import Repo, function, module
from tests.support import StandIn, annotate

CODE = """\
class Box:
    def open(self):
        def inner():
            pass

    def _lid(self):
        pass


class Door:
    def open(self):
        pass
"""
# Repairing this needs no model.
STALE = 'def f(a):\n    """Do.\n\n    Args:\n        a: A.\n        b: B.\n    """\n    print(a)\n'
REPAIRED = STALE.replace("        b: B.\n", "")
MARKED = "# sitdoc: skip\n" + function("marked")
SITDOC = [sys.executable, "-m", "sitdoc"]


@pytest.fixture
def repo(tmp_path):
    return Repo.new(tmp_path)


def through_stdin(repo, source, *arguments, name="new/a.py"):
    return repo.sitdoc("annotate", "-", "--stdin-filename", name, *arguments, input=source)


def test_stdin_gives_the_annotated_source_for_one_definition(repo):
    repo.write("a.py", "on_disk = 1\n")
    source = module(function("a"), function("b")).encode()
    options = ["--model", "base", "--min-confidence", "0", "--summary-only"]
    run = through_stdin(repo, source, *options, name="a.py:6")
    *before, doc, last = run.stdout.splitlines(keepends=True)
    assert run.returncode == 0 and b"".join([*before, last]) == source and b'"""' in doc
    assert repo.read("a.py") == "on_disk = 1\n"


def test_stdin_keeps_its_bytes_and_takes_the_settings_of_its_name(repo):
    def saved(text):
        return text.replace("\n", "\r\n").encode("utf-8-sig")

    repo.write("new/sitdoc.toml", "sync = true")
    run = through_stdin(repo, saved(STALE))
    assert (run.returncode, run.stdout) == (0, saved(REPAIRED))


@pytest.mark.parametrize(
    ("source", "arguments", "status", "message"),
    [
        (REPAIRED, [], 0, "0 written"),
        ("", [], 0, "0 written"),
        (STALE, ["--sync", "--exclude", "new"], 0, "it is excluded"),
        (STALE, ["--stdin-filename", "a.txt"], 0, "not in a language"),
        ("def f(:\n", [], 2, "a.py:1"),
        (function("a"), ["--model", "absent"], 2, "absent is not a folder"),
        (STALE, ["--inplace"], 2, "goes with none of"),
    ],
)
def test_stdin_comes_back_whatever_happens(repo, source, arguments, status, message):
    run = through_stdin(repo, source.encode(), *arguments)
    assert (run.returncode, run.stdout) == (status, source.encode()) and message in run.stderr


def test_stdin_needs_a_name(repo):
    run = repo.sitdoc("annotate", "-", input=b"x = 1\n")
    assert (run.returncode, run.stdout) == (2, b"x = 1\n") and "--stdin-filename" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        (["a.py:Box"], ["Box"]),
        (["a.py:Door.open", "a.py:_lid"], ["Box._lid", "Door.open"]),
        (["a.py:2"], ["Box.open"]),
        (["a.py:4"], ["Box.open.inner"]),
        (["a.py:5"], ["Box"]),
        (["a.py:Box", "b.py:c.py"], ["Box", "whole"]),
    ],
)
def test_a_name_or_a_line_picks_one_definition(repo, arguments, names):
    repo.write("a.py", CODE)
    repo.write("b.py:c.py", function("whole"))
    assert repo.missing(*arguments) == names


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("a.py:open", "name one of Box.open, Door.open"),
        ("a.py:Dor", "defines no `Dor`; did you mean `Door`?"),
        ("a.py:9", "has no function or type at line 9"),
        ("b.py:f", "b.py: no such file"),
    ],
)
def test_a_definition_that_is_not_there_is_an_error(repo, argument, message):
    repo.write("a.py", CODE)
    run = repo.sitdoc("annotate", argument)
    assert run.returncode == 2 and message in run.stderr


def test_the_report_puts_the_least_confident_first(repo, monkeypatch):
    class Unsure(StandIn):
        def draft(self, requests):
            for index, confidence in enumerate([0.9, 0.1, 0.6]):
                yield index, [Draft("Compute the total.", confidence)]

    monkeypatch.chdir(repo.root)
    repo.write("a.py", module(MARKED, *map(function, "abc")))
    repo.write("broken.py", "def (")
    tally = Tally(told=set())
    files = sorted(repo.root.glob("*.py"))
    for result in annotate(*files, model=Unsure(), min_confidence=0.5, summary_only=True):
        tally.add(result)
    tally.save(repo.root / "report.json")
    rows = json.loads(repo.read("report.json"))
    assert [(row["path"], row["name"], row["outcome"], row["confidence"]) for row in rows] == [
        ("a.py", "b", "withheld", 0.1),
        ("a.py", "c", "written", 0.6),
        ("a.py", "a", "written", 0.9),
        ("a.py", "marked", "skipped", None),
        ("broken.py", "", "error", None),
    ]
    assert rows[0]["reason"] == "the draft has confidence 0.10, under 0.5"


@pytest.mark.parametrize("file", ["a.py", "absent/report.json"])
def test_a_report_that_cannot_be_saved_stops_the_run_before_any_edit(repo, file):
    repo.write("a.py", STALE)
    run = repo.sitdoc("annotate", "--sync", "--inplace", "--report", file)
    assert run.returncode == 2 and "--report" in run.stderr and repo.read("a.py") == STALE


@pytest.mark.parametrize("command", ["annotate", "check"])
def test_quiet_and_verbose(repo, command):
    repo.write("a.py", MARKED)
    skip = "a.py:2: skipped marked: it is marked `sitdoc: skip`\n"
    assert skip in repo.sitdoc(command, "--verbose").stderr
    assert skip not in repo.sitdoc(command).stderr
    assert repo.sitdoc(command, "--quiet").stderr == ""
    repo.write("b.py", "def (")
    assert repo.sitdoc(command, "--quiet").stderr.startswith("error: b.py")


def test_version(repo):
    assert repo.sitdoc("--version").stdout.decode().split() == ["sitdoc", version("sitdoc")]


def test_shell_completion(repo):
    words = {"COMP_WORDS": "sitdoc check --sta", "COMP_CWORD": "2"}
    run = repo.sitdoc(env={"_SITDOC_COMPLETE": "complete_bash", **words})
    assert run.stdout.split() == [b"--staged"]


def test_colour_is_for_terminals_that_want_it(repo):
    def in_terminal(**env):
        command = [*SITDOC[1:], "annotate", "--sync"]
        return pexpect.spawn(SITDOC[0], command, cwd=repo.root, env=os.environ | env).read()

    repo.write("a.py", STALE)
    piped = repo.sitdoc("annotate", "--sync")
    assert b"\x1b[31m-" in in_terminal(NO_COLOR="")
    assert b"\x1b[3" not in in_terminal(NO_COLOR="1")
    assert b"\x1b" not in piped.stdout + piped.stderr.encode()


@pytest.mark.parametrize(
    ("arguments", "count"), [(["annotate", "--sync"], "1 written"), (["check"], "1 out of date")]
)
def test_a_closed_pipe_ends_with_the_count(repo, arguments, count):
    repo.write("a.py", STALE)
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run(
        [*SITDOC, *arguments], cwd=repo.root, stdout=writer, stderr=subprocess.PIPE, text=True
    )
    os.close(writer)
    last = run.stderr.splitlines()[-1]
    assert run.returncode == 141 and last.startswith("The output was closed.") and count in last


def test_ctrl_c_ends_with_the_count_and_keeps_what_is_written(repo):
    repo.write("a.py", STALE)
    repo.write("b.py", function("needs_the_model"))
    command = [*SITDOC, "annotate", "--sync", "--inplace", "--model", "base", "--report", "r.json"]
    with subprocess.Popen(
        command,
        cwd=repo.root,
        stderr=subprocess.PIPE,
        text=True,
        # A shell has its background jobs ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert "dropped from f" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "Interrupted. 1 written, 0 withheld, 0 skipped.\n"
    assert process.returncode == 130
    assert (repo.read("a.py"), repo.read("b.py")) == (REPAIRED, function("needs_the_model"))
    assert [row["name"] for row in json.loads(repo.read("r.json"))] == ["f"]
