"""`sitdoc explain`: what it shows must be what the model gets, and what `annotate` does."""

import re
import shlex
from xml.etree import ElementTree

import numpy as np
import pytest

from sitdoc import pipeline
from sitdoc.config import Settings
from sitdoc.drawing import text
from sitdoc.drawing.sight import Sight
from sitdoc.drawing.svg import picture
from sitdoc.nn.checkpoint import Checkpoint
from sitdoc.nn.tokens import MAX_SOURCE_TOKENS, Vocabulary
from sitdoc.pipeline.explaining import Case
from tests.support import CASES, ROOT, StandIn, annotate, copy_case, sitdoc

SVG = "{http://www.w3.org/2000/svg}"
TOTAL = """\
def total(prices):
    result = 0
    for price in prices:
        result += price
    return result
"""
NAMES = """\
class A:
    def run(self): ...
class B:
    def run(self): ...
def twice(): ...
def twice(): ...
"""


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary(Checkpoint.find("base", print).backbone_files(print)["tokenizer.json"])


def case_for(path, code, model=None, **settings):
    path.write_bytes(code.encode())
    parsed = pipeline.parse(path)
    return Case(parsed, parsed.definitions[0], Settings(**settings), model or StandIn())


def shown(rows):
    return [(line, [" ".join(cell.split()) for cell in cells]) for line, cells in rows]


def drawn(svg, size, colour):
    """Read back the cells of one colour; the grey ones are alike in all three matrices."""
    matrix = np.zeros((size, size), dtype=bool)
    outline = svg.find(f"{SVG}path[@class='{colour}']").get("d")
    for start, row, end in re.findall(r"M(\d+) (\d+)H(\d+)", outline):
        matrix[int(row), int(start) : int(end)] = True
    return matrix


def code_in(svg):
    return ["".join(line.itertext()) for line in svg.findall(f"{SVG}text[@class='code ink']")]


@pytest.mark.parametrize(
    "model",
    [StandIn(), StandIn(confidence=0.1), StandIn("Call `nothing_here`."), StandIn("")],
    ids=["sure", "unsure", "inventing", "silent"],
)
@pytest.mark.parametrize(
    "name", ["python/properties.py", "python/crlf.py", "go/forms/forms.go", "java/Members.java"]
)
def test_it_asks_and_decides_as_annotate_does(tmp_path, name, model):
    path = copy_case(name, tmp_path)
    (result,) = annotate(path, model=model, inplace=False, min_confidence=None)
    parsed = pipeline.parse(path)
    cases = [Case(parsed, each, Settings(), model) for each in parsed.definitions if not each.doc]
    assert set(model.asked) & {case.request for case in cases}

    explanations = [case.explain() for case in cases]
    assert tuple(each.outcome for each in explanations) == result.outcomes
    edits = sorted(edit for each in explanations for edit in each.edits)
    assert edits == (sorted(result.change.edits) if result.change else [])
    assert path.read_bytes() == (CASES / name).read_bytes()


def test_a_documented_function_is_drafted_without_its_doc(tmp_path):
    documented = TOTAL.replace(":\n", ':\n    """Add."""\n', 1)
    case = case_for(tmp_path / "a.py", documented)
    explanation = case.explain()
    assert case.request == case_for(tmp_path / "a.py", TOTAL).request
    assert (explanation.outcome.reason, explanation.edits) == ("it already has a doc", [])
    assert [field.name for field in explanation.judged] == ["", "prices", ""]


def test_the_views_read_as_lines(tmp_path, vocabulary):
    sight = Sight.of(case_for(tmp_path / "a.py", TOTAL).request, vocabulary)
    assert list(text.input_rows(sight)) == [
        (0, ["<|im_start|>a.py"]),
        *((number, [line]) for number, line in enumerate(TOTAL.splitlines(), 1)),
    ]
    assert shown(text.syntax_rows(sight))[2:] == [
        (3, ["for → price in prices : +=@4"]),
        (4, ["+= → result price"]),
        (5, ["return → result"]),
    ]
    assert shown(text.flow_rows(sight))[2:] == [
        (3, ["for price in prices: → 4, 5"]),
        (4, ["result += price → 3"]),
        (5, ["return result"]),
    ]
    assert {(1, "prices → 3"), (2, "result → 4, 5"), (3, "price → 4")} <= {
        (line, cell) for line, (cell,) in shown(text.data_rows(sight))
    }


@pytest.mark.parametrize(
    "code",
    [TOTAL, "def f(é):\n" + f"    é += '{'龘𠀀' * 20}'\n" * 5],
    ids=["plain", "more than the model reads"],
)
def test_the_picture_holds_the_real_matrices_and_tokens(tmp_path, vocabulary, code):
    request = case_for(tmp_path / "a.py", code).request
    sight, encoded = Sight.of(request, vocabulary), vocabulary.encode(request)
    svg, size = ElementTree.fromstring(picture(sight, "f")), len(encoded.source)

    for view, matrix in zip(("syntax", "flow", "data"), encoded.adjacency(), strict=True):
        assert (matrix == drawn(svg, size, view) | drawn(svg, size, "always")).all()
    assert "".join(code_in(svg)) == sight.text.replace("\n", "")
    assert sight.text.endswith(request.code.text) == (size < MAX_SOURCE_TOKENS)
    assert shown(text.flow_rows(sight))[-1][0] == sight.line(len(sight.text))


def test_code_stays_text_in_the_picture_and_the_terminal(tmp_path):
    literal = "</text><script>&amp;]]> [red]{x} \x1b[2J\x0b\u202e\uffff"
    secret = "ghp_" + "a1B2c3" * 6
    path = tmp_path / "<b>&\x1b.js"
    path.write_text(f"export function f() {{\n  return ['{literal}',\n'{secret}'];\n}}\n")
    before = path.read_bytes()
    run = sitdoc("explain", f"{path}:2", "--model", "base", "--out", "f.svg", cwd=tmp_path)

    assert run.returncode == 0, run.stderr
    output, svg = run.stdout.decode(), ElementTree.parse(tmp_path / "f.svg").getroot()
    escaped = r"</text><script>&amp;]]> [red]{x} \x1b[2J\x0b"
    assert escaped in output
    assert "\x1b" not in output
    assert escaped + r"\u202e\uffff" in "".join(code_in(svg))
    tags = {each.tag.removeprefix(SVG) for each in svg.iter()}
    assert tags == {"svg", "title", "style", "rect", "path", "text", "tspan"}
    assert secret not in output + "".join(svg.itertext())
    assert path.read_bytes() == before


def test_the_command_tells_what_annotate_would_do(tmp_path):
    (tmp_path / "a.py").write_text(TOTAL)

    def explained(confidence):
        options = ("--model", "base", "--min-confidence", confidence)
        run = sitdoc("explain", "a.py:total", *options, cwd=tmp_path)
        assert run.returncode == 0, run.stderr
        return run.stdout.decode()

    written = explained(0)
    cues = re.findall(r"(?m)^[01]\.\d\d  ([\w ]+):", written)
    assert cues == ["Docstring", "Argument prices", "Returns"]
    diff = sitdoc("annotate", "--model", "base", "--min-confidence", 0, cwd=tmp_path).stdout
    added = " ".join(re.findall(r"(?m)^\+( .*)", diff.decode()))
    assert written.partition("\nwritten: the whole doc\n")[2].split() == added.split() != []

    withheld = explained(1)
    assert withheld.count("✗") == 3
    assert withheld.splitlines()[-1].startswith("withheld: the draft ")

    (tmp_path / "sitdoc.toml").write_text('exclude = ["a.py"]')
    assert explained(0).endswith("skipped: the file is passed over, because it is excluded\n")
    assert (tmp_path / "a.py").read_text() == TOTAL


def test_the_page_in_the_docs_shows_real_output(tmp_path):
    page = (ROOT / "docs/explain.md").read_text()
    command, sample = re.search(r"(?s)```console\n\$ sitdoc (.*?)\n(.*?)```", page).groups()
    out = tmp_path / "explain.svg"
    arguments = [out if word == "docs/explain.svg" else word for word in shlex.split(command)]
    run = sitdoc(*arguments, "--model", "base", cwd=ROOT, env={"COLUMNS": "100"})
    assert run.stdout.decode().startswith(sample), run.stderr
    assert out.read_text() == (ROOT / "docs/explain.svg").read_text(), f"run sitdoc {command}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a.py:run"], "has several `run`; name one of A.run, B.run"),
        (["a.py:twice"], "give the line of one: twice (line 5), twice (line 6)"),
        (["a.py:zzz"], "defines no `zzz`. It defines A (line 1), A.run (line 2), B (line 3)"),
        (["a.py:99"], "has no function or type at line 99"),
        (["a.py"], "add :NAME or :LINE. It defines A (line 1)"),
        (["gone.py:f"], "gone.py: no such file"),
        (["."], "is not a file that sitdoc reads"),
        (["broken.py:f"], "broken.py:1: "),
        (["a.py:A", "--out", "a.py"], "name a .svg file"),
        (["a.py:A", "--out", "link.svg"], "name a .svg file"),
        (["a.py:A", "--out", "gone/a.svg"], "gone/a.svg"),
    ],
)
def test_a_bad_argument_is_named_before_anything_is_shown(tmp_path, arguments, message):
    (tmp_path / "a.py").write_text(NAMES)
    (tmp_path / "broken.py").write_text("def f(:\n")
    (tmp_path / "link.svg").symlink_to("a.py")
    run = sitdoc("explain", *arguments, "--model", "base", cwd=tmp_path)
    assert (run.returncode, run.stdout) == (2, b"")
    assert message in run.stderr
    assert (tmp_path / "a.py").read_text() == NAMES
