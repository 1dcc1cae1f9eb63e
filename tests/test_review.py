"""`--review`, in a real terminal."""

import json
import os
import shlex
import sys

import pexpect
import pytest

from sitdoc import pipeline
from sitdoc.config import Settings
from sitdoc.syntax.definition import Skip
from tests.repository import function, module
from tests.support import ROOT, StandIn, definitions, sitdoc

QUESTION = r"\(q\)uit\? "
WITH_STAND_IN = """
import sys
from pathlib import Path
from sitdoc import pipeline
from sitdoc.cli.review import ask
from sitdoc.config import Settings
from tests.support import StandIn

model = StandIn("Compute the [bold]total.", float(sys.argv[1]))
files, settings = sorted(Path.cwd().glob("*.py")), Settings(summary_only=True)
for result in pipeline.annotate(files, settings, model, inplace=True, reviewer=ask):
    print(*(f"{outcome.name}={outcome.status}" for outcome in result.outcomes))
"""
DOC = '    """Compute the [bold]total."""\n'
STALE = 'def f(a):\n    """Do.\n\n    Args:\n        a: A.\n        b: B.\n    """\n    print(a)\n'
SAMPLES = {
    "a.py": "class A:\n    @staticmethod\n    def f():\n        pass\n",
    "a.js": "// eslint-disable-next-line\nexport function f() {}\n",
    "a.ts": "export class A {\n  // @ts-ignore\n  f(): void {}\n}\n",
    "A.java": "public class A {\n  @Deprecated\n  public void f() {}\n}\n",
    "a.go": "package a\n\n//go:noinline\nfunc F() {}\n",
    "a.rs": "#[inline]\npub fn f() {}\n",
    "a.rb": "# frozen_string_literal: true\ndef f\n  1\nend\n",
    "a.php": "<?php\nfunction f() {}\n",
}


def terminal(folder, *arguments, **env):
    env = os.environ | {"PYTHONPATH": str(ROOT), "TERM": "xterm", "VISUAL": ""} | env
    return pexpect.spawn(
        sys.executable,
        list(arguments),
        cwd=folder,
        env=env,
        encoding="utf-8",
        timeout=300,
        dimensions=(50, 120),
    )


def answer(child, *answers):
    """Give each answer in turn; return what was shown before each, and at the end."""
    screens = []
    for text in answers:
        child.expect(QUESTION)
        screens.append(child.before)
        child.sendintr() if text == "^C" else child.sendline(text)
    child.expect(pexpect.EOF)
    child.close()
    assert child.exitstatus == 0, child.before
    return [*screens, child.before]


def review(folder, *answers, confidence=1, **env):
    return answer(terminal(folder, "-c", WITH_STAND_IN, str(confidence), **env), *answers)


def editor(old, new):
    script = "import sys, pathlib; file = pathlib.Path(sys.argv[1]); "
    script += f"file.write_text(file.read_text().replace({old!r}, {new!r}))"
    return shlex.join([sys.executable, "-c", script])


def documented(name, doc=DOC):
    return function(name).replace("\n", f"\n{doc}", 1)


def test_each_answer(tmp_path):
    (tmp_path / "a.py").write_text(module(*map(function, "abcdef")))
    (tmp_path / "b.py").write_text(function("g"))
    screens = review(tmp_path, "a", "?", "e", "s", "n", "q", EDITOR=editor("Compute", "Größe"))
    assert (tmp_path / "a.py").read_text() == module(
        documented("a"),
        documented("b", DOC.replace("Compute", "Größe")),
        function("c"),
        "# sitdoc: skip\n" + function("d"),
        function("e"),
        function("f"),
    )
    assert "a=written b=written c=skipped d=skipped e=left f=left" in screens[-1]
    assert "g=left" in screens[-1]
    # The code is highlighted, and the doc stands beside its first line.
    (line,) = (line for line in screens[0].splitlines() if DOC.strip() in line)
    assert "mdef\x1b[0m" in line


def test_ctrl_c_keeps_what_was_accepted(tmp_path):
    (tmp_path / "a.py").write_text(module(function("a"), function("b")))
    review(tmp_path, "a", "^C")
    assert (tmp_path / "a.py").read_text() == module(documented("a"), function("b"))


def test_a_withheld_draft_is_offered_as_doubtful(tmp_path):
    (tmp_path / "a.py").write_text(function("a"))
    screen, _ = review(tmp_path, "a", confidence=0.1, NO_COLOR="1")
    assert "Doubtful: the draft" in screen and "\x1b[3" not in screen
    assert (tmp_path / "a.py").read_text() == documented("a")


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (editor('."""', '."""; import os'), "would change its code"),
        (editor('."""', "."), "would break it"),
        ("no-such-editor", "`no-such-editor` failed"),
    ],
    ids=["code", "syntax", "no editor"],
)
def test_an_edit_that_is_no_doc_is_refused_and_asked_again(tmp_path, command, complaint):
    (tmp_path / "a.py").write_text(function("a"))
    assert complaint in review(tmp_path, "e", "s", EDITOR=command)[1]
    assert (tmp_path / "a.py").read_text() == function("a")


def test_the_command_with_the_real_model(tmp_path):
    (tmp_path / "a.py").write_text(module(function("a"), function("b")))
    options = "annotate --review --model base --min-confidence 0 --summary-only --report r.json"
    screens = answer(terminal(tmp_path, "-m", "sitdoc", *options.split()), "a", "q")
    assert "1 written, 0 withheld, 0 skipped, 1 left." in screens[-1]
    assert [name for name, each in definitions(tmp_path / "a.py").items() if each.doc] == ["a"]
    rows = json.loads((tmp_path / "r.json").read_text())
    assert [(row["name"], row["outcome"]) for row in rows] == [("a", "written"), ("b", "left")]
    assert 0 < rows[0]["confidence"] <= 1


def test_review_needs_a_terminal(tmp_path):
    run = sitdoc("annotate", "--review", cwd=tmp_path, input=b"a\n")
    assert run.returncode == 2 and "needs a terminal" in run.stderr


def reviewed(path, reviewer, **settings):
    settings = Settings(min_confidence=0, **settings)
    (result,) = pipeline.annotate([path], settings, StandIn(), inplace=True, reviewer=reviewer)
    assert result.error is None, result.error


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", SAMPLES)
def test_skipping_for_good_holds_in_every_language(tmp_path, name, newline):
    def reviewer(offer):
        return offer.marked() if offer.definition.name in "fF" else offer.accepted(offer.doc)

    file = tmp_path / name
    file.write_text(SAMPLES[name], newline=newline)
    reviewed(file, reviewer)
    *others, marked = definitions(file).values()
    assert marked.skip is Skip.MARKED and all(each.doc and not each.skip for each in others)
    assert file.read_bytes().count(b"\n") == file.read_bytes().count(newline.encode())
    if name in ("a.js", "a.ts", "a.go"):
        # The directive still stands right above the line that it is for.
        assert file.read_text().splitlines()[marked.line - 2] in SAMPLES[name].splitlines()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_repair_is_offered_as_the_whole_doc(tmp_path, newline):
    def reviewer(offer):
        assert offer.doc == '    """Do.\n\n    Args:\n        a: A.\n    """'
        return offer.accepted(offer.doc.replace("Do.", "Act."))

    file = tmp_path / "a.py"
    file.write_text(STALE, newline=newline)
    reviewed(file, reviewer, sync=True)
    expected = STALE.replace("Do.", "Act.").replace("        b: B.\n", "")
    assert file.read_bytes().decode() == expected.replace("\n", newline)
