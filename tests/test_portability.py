"""What differs between systems and between versions of Python."""

from pathlib import Path

import pytest

from tests.support import annotated, sitdoc

CODE = "def 合計(a):\n    return a\n"


def test_a_pipe_gets_utf8_and_plain_newlines_whatever_the_code_page(tmp_path):
    (tmp_path / "größe").mkdir()
    (tmp_path / "größe/a.py").write_bytes(CODE.encode())
    run = sitdoc("check", cwd=tmp_path, env={"PYTHONIOENCODING": "cp1252"})
    finding = "größe/a.py:1: 合計: the function has no doc [missing-doc]\n\n"
    assert (run.returncode, run.stdout.startswith(finding.encode())) == (1, True)
    assert run.stderr == "1 missing, 0 out of date. Coverage is 0.0%.\n"


def test_an_exclude_is_a_pattern_with_the_systems_separator(tmp_path):
    (tmp_path / "old").mkdir()
    for name in ("old/a.py", "old/b.py"):
        (tmp_path / name).write_bytes(CODE.encode())
    run = sitdoc("check", "--exclude", Path("old", "*.py"), cwd=tmp_path)
    assert (run.returncode, run.stderr.startswith("No supported file")) == (0, True)


def test_a_missing_torch_is_named(tmp_path):
    (tmp_path / "a.py").write_bytes(CODE.encode())
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['torch'] = None")
    env = {"PYTHONPATH": str(tmp_path)}
    run = sitdoc("annotate", "a.py", "--model", "base", cwd=tmp_path, env=env)
    assert run.returncode == 2 and "run `pip install torch`" in run.stderr
    assert "Traceback" not in run.stderr


@pytest.mark.parametrize(
    ("head", "result"),
    [
        ("lazy import json\nfrom lazy import loader\n", "json.loads(a)"),
        ("if True:\n    lazy  from os import path\n", "path.join(a)"),
        ("", "{**each for each in a}, {**a, 1: 2}"),
        ("", "[*each for each in a]"),
    ],
)
def test_the_newest_syntax_is_read_by_any_interpreter(tmp_path, head, result):
    code, doc = f"{head}def f(a):\n    return {result}\n", '    """Do the work."""\n'
    new = annotated(tmp_path / "a.py", code, summary_only=True)
    assert new == code.replace("def f(a):\n", f"def f(a):\n{doc}")
    assert "passed over" not in sitdoc("check", cwd=tmp_path).stderr
