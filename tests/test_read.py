"""Reading existing docs."""

import random

import docstring_parser
import pytest

from sitdoc.docstrings.entries import Doubt
from sitdoc.docstrings.read import read_doc
from sitdoc.languages import NAMES
from sitdoc.syntax.definition import Doc
from sitdoc.syntax.source import Span


def read(text, language="python"):
    return read_doc(Doc(Span(0, 0), (), text), language)


def summary(doc):
    return [(e.field.name or e.field.part, e.type, e.text, list(e.lines)) for e in doc.entries]


GOOGLE = """Sum.

More.

Args:
    a (dict[str, int], optional): The first: a
        mapping.

    *rest: Others.

Returns:
    int: The sum.

Raises:
    KeyError: If absent.
"""
NUMPY = """Sum.

More.

Parameters
----------
a : dict[str, int]
    The first: a
    mapping.
*rest
    Others.

Returns
-------
int
    The sum.

Raises
------
KeyError
    If absent.
"""
SPHINX = """Sum.

More.

:param dict a: The first: a
    mapping.
:param rest: Others.
:type rest: int
:return: The sum.
:raises KeyError: If absent.
"""


@pytest.mark.parametrize(
    ("text", "convention", "lines"),
    [
        (GOOGLE, "google", [[5, 6], [8], [11], [14]]),
        (NUMPY, "numpy", [[6, 7, 8], [9, 10], [14, 15], [19, 20]]),
        (SPHINX, "sphinx", [[4, 5], [6], [8], [9]]),
    ],
)
def test_reads_python_as_docstring_parser_does(text, convention, lines):
    doc, judge = read(text), docstring_parser.parse(text)
    expected = [(p.arg_name.lstrip("*"), " ".join(p.description.split())) for p in judge.params]
    expected.append(("", judge.returns.description))
    expected += [(raised.type_name, raised.description) for raised in judge.raises]
    assert [(entry.field.name, entry.text) for entry in doc.entries] == expected
    assert [list(entry.lines) for entry in doc.entries] == lines
    assert (doc.convention, doc.description, doc.certain) == (convention, "Sum.\n\nMore.", True)


@pytest.mark.parametrize(
    ("language", "tag", "name", "type_"),
    [
        ("javascript", "@param {{a: number}} [x=[1]] - The x.", "x", "{a: number}"),
        ("javascript", "@arg x {string} The x.", "x", "string"),
        ("javascript", "@param {...*} ...x The x.", "x", "...*"),
        ("javascript", "@param {string} rows[].x The x.", "rows[].x", "string"),
        ("javascript", "@throws {TypeError} The x.", "TypeError", "TypeError"),
        ("typescript", "@param $x - The x.", "$x", ""),
        ("typescript", "@throws {@link Fault} The x.", "Fault", "Fault"),
        ("java", "@param <T> The x.", "T", ""),
        ("java", "@throws IOException The x.", "IOException", "IOException"),
        ("php", "@param array<int, string> | null &...$x The x.", "x", "array<int, string> | null"),
        ("php", "@param callable(int $a): void $x The x.", "x", "callable(int $a): void"),
        ("php", "@return $this The x.", "returns", "$this"),
        ("ruby", "@param [Array<String>] x The x.", "x", "Array<String>"),
        ("ruby", "@param x [String] The x.", "x", "String"),
        ("ruby", "@raise [Fault] The x.", "Fault", "Fault"),
    ],
)
def test_reads_tags(language, tag, name, type_):
    doc = read(f"Sum.\n{tag}\n\nA paragraph of its own.\n@see other", language)
    assert summary(doc) == [(name, type_, "The x.", [1])]
    assert (doc.convention, doc.description, doc.certain) == ("tags", "Sum.", True)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", "Sum.\n\nExample:\n    Args:\n        a: Shown, not meant."),
        ("python", "Sum. See :func:`param`.\n\n:class:`Thing` returns: more."),
        ("javascript", "Sum.\n```\n@param a Shown, not meant.\n```"),
        ("ruby", "Sum.\n@example\n  @param a shown, not meant"),
        ("go", "Sum.\n@param a Not a convention here."),
    ],
)
def test_finds_no_fields_in_text_that_only_looks_like_them(language, text):
    doc = read(text, language)
    assert (doc.convention, doc.entries) == ("", ())


@pytest.mark.parametrize(
    ("language", "text", "doubt"),
    [
        ("python", GOOGLE + "\n:param b: Bee.", Doubt.MIXED),
        ("python", "Args:\na: Flush.", Doubt.LAYOUT),
        ("python", "Args:\n        a: Deep.\n    b: Less so.", Doubt.LAYOUT),
        ("python", "Args:\n    - a - Listed.", Doubt.LAYOUT),
        ("python", "Parameters\n----------\na : int\nNot indented.", Doubt.LAYOUT),
        ("python", ":param a, b: Both.", Doubt.LAYOUT),
        ("python", "@param a: Epytext.", Doubt.LAYOUT),
        ("python", ":param a: Goes \\\n    on.", Doubt.PIECES),
        ("java", "{@inheritDoc}\n@param a Ay.", Doubt.INHERITED),
        ("javascript", "@callback Done\n@param a Ay.", Doubt.OTHER_SIGNATURE),
        ("javascript", "@param {string}", Doubt.LAYOUT),
        ("ruby", "@param (see #other)", Doubt.INHERITED),
    ],
)
def test_says_why_it_is_not_certain(language, text, doubt):
    assert read(text, language).doubt is doubt


@pytest.mark.parametrize("language", NAMES)
def test_any_text_gives_entries_that_point_at_their_own_lines(language):
    pieces = (GOOGLE + NUMPY + SPHINX).split("\n")
    pieces += [
        "@param",
        "@param {",
        "@param [a",
        "} b",
        "@param int $é x",
        "@param c",
        "@return <(",
    ]
    for seed in range(300):
        chance = random.Random(seed)
        lines = [chance.choice(["", "", " ", "\t"]) + p for p in chance.choices(pieces, k=12)]
        doc = read("\n".join(["", *lines]), language)
        for entry in doc.entries + doc.annexes:
            assert lines[entry.lines[-1] - 1].strip()
            if at := entry.name_at:
                assert lines[at.line - 1][at.column :].startswith(entry.field.name)
