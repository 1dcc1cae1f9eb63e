"""Files as editors and systems save them give what a clean file gives, or name the cause."""

import json
import re

import pytest

from sitdoc import pipeline
from sitdoc.config import Settings, load_settings
from sitdoc.errors import SitdocError
from sitdoc.house_style import style_for
from sitdoc.languages.python import PYTHON
from sitdoc.training.evaluation import read_samples
from tests.pages import publish, read_pages
from tests.support import StandIn, annotate

SOURCES = {
    "a.py": "# café\nclass A:\n    def b(self, c):\n        return c  # é\n",
    "a.js": "// café\nexport class A {\n    b(c) {\n        return c; // é\n    }\n}\n",
    "a.ts": "// café\nexport class A {\n    b(c: 1) {\n        return c; // é\n    }\n}\n",
    "A.java": "// café\npublic class A {\n    public int b(int c) {\n        return c;\n    }\n}\n",
    "a.go": "package a // café\n\nfunc B(c int) int {\n    return c // é\n}\n",
    "lib.rs": "// café\npub fn b(c: u8) -> u8 {\n    c // é\n}\n",
    "a.rb": "require 'café'\nclass A\n    def b(c)\n        c # é\n    end\nend\n",
    "a.php": "<?php // café\nclass A extends B {\n    function b($c) {\n        return $c;\n}}\n",
}
FORMS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed endings": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "no last ending": lambda text: text.rstrip().encode(),
    "blank lines": lambda text: (text + " \n\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \n").encode(),
    "tabs": lambda text: text.replace("    ", "\t").encode(),
}
ROW = {"language": "python", "code": "def größe(): pass", "reference": "Measure\u2028it."}


def outcome(folder, name, saved):
    """Return the words of a file's pages, and then those of the file once annotated."""
    (folder / ".git").mkdir(parents=True)
    (folder / name).write_bytes(saved)
    assert not publish(folder, StandIn(), min_confidence=0).errors
    pages = "".join(page.partition("\n")[2] for _, page in sorted(read_pages(folder).items()))
    (result,) = annotate(folder / name)
    assert (result.error, result.unparsed_lines) == (None, ())
    assert annotate(folder / name)[0].change is None
    new = iter(result.change.new)
    assert all(byte in new for byte in saved)
    return pages.split(), re.findall(rb"[!-~]+", result.change.new)


@pytest.mark.parametrize("name", SOURCES)
def test_code_gives_the_same_docs_however_it_is_saved(tmp_path, name):
    forms = FORMS | ({} if name == "a.py" else {"Latin-1": lambda text: text.encode("latin-1")})
    clean = outcome(tmp_path / "clean" / "app", name, SOURCES[name].encode())
    for form, save in forms.items():
        assert outcome(tmp_path / form / "app", name, save(SOURCES[name])) == clean, form


@pytest.mark.parametrize("form", FORMS)
def test_a_merge_conflict_is_named_however_it_is_saved(tmp_path, form):
    code = "<<<<<<< ours\nlet a;\n=======\nlet b;\n>>>>>>> theirs\nfunction c() {}\n"
    (tmp_path / "a.js").write_bytes(FORMS[form](code))
    (result,) = annotate(tmp_path / "a.js")
    assert "merge conflict" in str(result.error)
    assert result.error.line == 1


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        (b"# coding: idna", "idna"),
        (b"# coding: rot13", "not for text"),
        (b"# coding: unicode_escape\n# \\udc80", "not for text"),
        (b"# coding: nonsense", "nonsense"),
        (b"# caf\xe9", "not valid utf-8"),
    ],
)
def test_python_in_an_unusable_encoding_is_named(tmp_path, declaration, cause):
    (tmp_path / "a.py").write_bytes(declaration + b"\ndef a(): pass\n")
    (report,) = pipeline.check([tmp_path / "a.py"], Settings())
    assert cause in str(report.error)


def test_a_doc_that_the_encoding_cannot_hold_leaves_the_file_alone(tmp_path):
    (tmp_path / "google.jinja").write_bytes("→ {{ summary }}".encode())
    (tmp_path / "a.py").write_bytes(b"# coding: latin-1\ndef a(): pass\n")
    (result,) = annotate(tmp_path / "a.py", templates=tmp_path, style="google")
    assert "to iso-8859-1" in str(result.error)


@pytest.mark.parametrize("form", FORMS)
def test_settings_and_rows_read_the_same_however_they_are_saved(tmp_path, form):
    (tmp_path / "sitdoc.toml").write_bytes(FORMS[form]("# é\nall = true\n    line-length = 70\n"))
    assert load_settings(tmp_path) == Settings(all=True, line_length=70)

    (tmp_path / "rows.jsonl").write_bytes(
        FORMS[form](f"{json.dumps(ROW, ensure_ascii=False)}\n" * 3)
    )
    samples = read_samples(tmp_path / "rows.jsonl")
    assert [(each.code, each.reference) for each in samples] == [
        (ROW["code"], ROW["reference"])
    ] * 3


@pytest.mark.parametrize(
    ("name", "saved", "cause"),
    [
        ("sitdoc.toml", "all = true".encode("utf-16"), "is not UTF-8"),
        ("sitdoc.toml", b"```toml\nall = true\n```", "line 1"),
        ("sitdoc.toml", b"exclude = " + b"[" * 5000, "nest"),
        ("rows.jsonl", json.dumps(ROW).encode("utf-16"), "is not UTF-8"),
        ("rows.jsonl", json.dumps([ROW, ROW]).encode(), "one object on each line"),
        ("rows.jsonl", b"\n" + b"[" * 100_000, ":2: not a JSON object"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_settings_and_rows_that_cannot_be_read_name_the_cause(tmp_path, name, saved, cause):
    (tmp_path / name).write_bytes(saved)
    with pytest.raises(SitdocError, match=f"{name}.*{cause}"):
        load_settings(tmp_path) if name == "sitdoc.toml" else read_samples(tmp_path / name)


@pytest.mark.parametrize("table", ["ruff = 1", "ruff.extend = [1]", "ruff.lint.pycodestyle = 1"])
def test_another_tools_faulty_settings_do_not_end_the_run(tmp_path, table):
    (tmp_path / "pyproject.toml").write_text(f"[tool]\n{table}\n")
    assert style_for(tmp_path / "a.py", PYTHON, Settings()).line_length == 88
