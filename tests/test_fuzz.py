"""What the fuzzer has found, each kept as the small file that it saved."""

import pytest

from benchmarks.fuzz import Case, exercise
from tests.support import annotate

FINDINGS = {
    "a name that is only a separator": Case(".rb", b"def /(other)\nend\n"),
    "a stray byte under a query's predicate": Case(".rb", b"# A \xff.\n\n\ndef a; end\n"),
    "a repeated parameter": Case(".js", b"function a(b, c, b) {}\n"),
    "a control character in a name": Case(".ts", "const a = (\x85) => 1;\n".encode()),
    "a control character in a type": Case(
        ".py", b"def a(b: Literal['\x1b']): pass\n", style="numpy"
    ),
}


@pytest.mark.parametrize("finding", FINDINGS)
def test_a_finding_stays_fixed(tmp_path, finding):
    assert b"the work." in exercise(FINDINGS[finding], tmp_path)


def test_a_nul_does_not_end_a_comment(tmp_path):
    code = b"/* a\0\nexport type A = B;\n/* c */\nexport type D = E;\n"
    documented = code.replace(b"export type D", b"/** Do the work. */\nexport type D")
    assert exercise(Case(".ts", code), tmp_path) == documented


def test_a_nul_in_python_is_not_taken_for_newer_syntax(tmp_path):
    (tmp_path / "a.py").write_bytes(b'class A:\n    def b(self):\n        """C\0."""\n')
    (result,) = annotate(tmp_path / "a.py")
    assert "null bytes" in str(result.error)


def test_a_doc_that_would_close_an_open_comment_is_not_written(tmp_path):
    # The grammar takes the first line for a regular expression.
    (tmp_path / "a.ts").write_text("/** Pads. *- /\nexport function pad(): string;\n")
    (result,) = annotate(tmp_path / "a.ts")
    assert "would change its code" in str(result.error)
