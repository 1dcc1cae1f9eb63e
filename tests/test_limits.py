"""Binary, minified, huge and deeply nested files: a quick refusal, or linear work."""

import gzip
import random
import sys

import pytest

from sitdoc import pipeline
from sitdoc.errors import FileError
from sitdoc.results import Status
from sitdoc.syntax import limits
from sitdoc.syntax.definition import Skip
from tests.support import annotate, annotated, sitdoc

# No interpreter has this, so it takes the path of syntax that is newer than the one at hand.
NEWER = "type A = int\nlazy import a\n"
HINT = "if the file needs a newer Python"
REFUSED = {
    "video.ts": (gzip.compress(random.Random(0).randbytes(50_000), mtime=0), "is binary"),
    "wide.java": ("class A {}".encode("utf-16"), "UTF-16"),
    "table.py": ("a = [" + "1," * 4_900_000 + "]", "more than 1,000,000 syntax nodes"),
    "calls.go": ("package a\nvar a = " + "f(" * 6000 + ")" * 6000, "nests more than 10,000 deep"),
    "sum.rb": ("a = 1" + "+1" * 20_000, "nests more than 10,000 deep"),
    "open.rs": ("fn a() {" + "(" * 90_000, "more than 10,000 brackets or operators in a row"),
    "holes.js": ("a = [" + "," * 90_000 + "]", "more than 10,000 brackets or operators in a row"),
    "inner.php": ("<?php " + "function a() {" * 201 + "}" * 201, "nest more than 200 deep"),
    "brackets.py": ("a = " + "(" * 300 + ")" * 300, "too many nested parentheses"),
    "newer_sum.py": (NEWER + "a = 1" + "+1" * 20_000, "nests more than 10,000 deep"),
    "newer_signs.py": (NEWER + "a = " + "-" * 900 + "1\n$", HINT),
    "newer_strings.py": (NEWER + "a = " + "'a' " * 20_000 + "\n$", HINT),
    "newer_branches.py": (NEWER + "$\nif a: pass\n" + "elif a: pass\n" * 10_000, HINT),
}


def capped():
    """Return options that end a process after 15 s of CPU or at 1 GB, where the system can."""
    if sys.platform != "linux":
        return {"timeout": 120}
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    return {"preexec_fn": cap}


def test_files_past_a_limit_are_named_and_the_rest_is_handled(tmp_path):
    for name, (code, _) in REFUSED.items():
        (tmp_path / name).write_bytes(code if isinstance(code, bytes) else code.encode())
    with (tmp_path / "dump.php").open("wb") as dump:
        dump.write(b"<?php\n" * 2000)
        # Past the cap on memory; elsewhere such a file may take room on the disk.
        dump.truncate(2**31 if sys.platform == "linux" else 2**24)
    (tmp_path / "small.py").write_text("def lacking(): pass\n")

    run = sitdoc("check", cwd=tmp_path, **capped())

    assert run.returncode == 2, run.stderr
    assert b"lacking" in run.stdout
    causes = {name: cause for name, (_, cause) in REFUSED.items()} | {"dump.php": "than 10 MB"}
    for name, cause in causes.items():
        assert any(name in line and cause in line for line in run.stderr.splitlines()), name


def test_docs_refuses_a_huge_python_file_too(tmp_path):
    (tmp_path / "table.py").write_text("a = [" + "1," * 500_000 + "]")
    run = sitdoc("docs", "--no-model", "--out", "api", cwd=tmp_path, **capped())
    assert run.returncode == 2
    assert REFUSED["table.py"][1] in run.stderr


def test_a_parse_that_runs_out_of_time_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PARSE_SECONDS", 0)
    # The grammar reads all the comments that follow, again for each one.
    (tmp_path / "a.php").write_text("<?php\n" + "//\n" * 500_000)
    with pytest.raises(FileError, match="seconds to parse"):
        pipeline.parse(tmp_path / "a.php")


def test_long_runs_and_chains_are_checked_within_the_cap(tmp_path):
    chain, methods = range(3000), "".join(f"function a{n}() {{}}\n" for n in range(8000))
    files = {
        "comments.ts": "// note\n" * 20_000 + "export function a() {}\n",
        "comments.rs": "// note\n" * 20_000 + "pub fn a() {}\n",
        "members.php": "<?php\nclass A {\n" + methods + "}",
        "heirs.py": "".join(f"class A{n + 1}(A{n}): pass\n" for n in chain),
        "heirs.js": "".join(f"class A{n + 1} extends A{n} {{\n  a{n}() {{}}\n}}\n" for n in chain),
    }
    for name, code in files.items():
        (tmp_path / name).write_text(code)
    run = sitdoc("check", cwd=tmp_path, **capped())
    assert run.returncode == 1, run.stderr
    assert [run.stdout.count(f"{name}:".encode()) for name in files] == [1, 1, 8001, 3000, 6000]


def test_code_within_the_limits_gets_its_doc(tmp_path):
    deep = "export function a() {\n  return 1" + " + 1" * 5000 + ";\n}\n"
    assert annotated(tmp_path / "a.js", deep).startswith("/**")
    long = "def a(b):\n" + "    b += 1\n" * 5000
    assert annotated(tmp_path / "a.py", long).count('"""') == 2


def test_a_minified_file_is_skipped_but_one_with_a_long_line_of_data_is_not(tmp_path):
    (tmp_path / "bundle.js").write_text("".join(f"function a{n}(){{}}" for n in range(500)))
    (result,) = annotate(tmp_path / "bundle.js")
    assert {(o.status, o.reason) for o in result.outcomes} == {(Status.SKIPPED, Skip.GENERATED)}
    data = "const a = [" + "1," * 5000 + "];\nfunction b() {}\n"
    assert "/**" in annotated(tmp_path / "data.js", data)
