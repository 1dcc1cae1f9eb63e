"""`annotate --sync`: what it repairs, and what it leaves as people wrote it."""

import ast
import random
import re
from textwrap import dedent

import docstring_parser
import pytest

from sitdoc import pipeline
from sitdoc.config import Settings
from sitdoc.docstrings.patch import patch
from sitdoc.results import Status
from tests.support import HOSTILE, StandIn, annotate, git, sitdoc


def sync(path, code, reply="New text.", **settings):
    """Return the repaired code and the first pass's outcomes, having seen a second pass idle."""
    path.write_bytes(code.encode(errors="surrogateescape"))
    model = settings.pop("model", StandIn(reply))
    (result,) = annotate(path, model=model, sync=True, **settings)
    assert result.error is None, result.error
    (again,) = annotate(path, model=model, sync=True, **settings)
    assert (again.error, again.change) == (None, None)
    return path.read_bytes().decode(errors="surrogateescape"), result.outcomes


def findings(path):
    (report,) = pipeline.check([path], Settings(all=True))
    return report.findings


def sides(diff):
    """Split lines marked `-` and `+` in their first column into the code before and after."""
    lines = dedent(diff).removeprefix("\n").splitlines(keepends=True)
    return ["".join(line[1:] or "\n" for line in lines if line[0] != other) for other in "+-"]


REPAIRS = {
    "google.py": '''
         def f(a, new, b, time_out):
             """Sum.

             Args:
        -        b (int): Bee, at
        -          length.
        -        gone (int): Gone
        -          for good.
                 a (int): Ay.
        -        timeOut: Seconds.
        +        new: New text.
        +        b (int): Bee, at
        +          length.
        +        time_out: Seconds.
        -
        -    Returns:
        -        The sum.

             Example:
                 gone: not a field
             """
             print(a)
    ''',
    "google_first_parameter.py": '''
         def f(a: int):
             """Sum.

        +    Args:
        +        a: New text.
        +
             Returns:
                 The sum.
             """
             return a
    ''',
    "google_last_parameter.py": '''
         def f():
        -    """Sum.
        -
        -    Args:
        -        a: Ay.
        -    """
        +    """Sum."""
             return 1
    ''',
    "google_tabs_and_types.py": '''
         def f(a: int, b: str):
         \t"""Sum.

         \tArgs:
         \t\ta (int): Ay.
        +\t\tb (str): New text.
         \t"""
         \treturn a
    ''',
    "numpy.py": '''
         def f(x, colour, n: int = 1):
             """Draw.

             Parameters
             ----------
        -    gone : int
        -        Gone.
        -
        -    x, y : float
        +    x : float
                 Where.

        -    color : str
        +    colour : str
                 Ink.

        +    n : int, optional
        +        New text.
        +
        -    Returns
        -    -------
        -    int
        -        Nonsense.
        -
             Notes
             -----
             Kept.
             """
             print(x)
    ''',
    "sphinx.py": '''
         def f(a, b, c: int):
             """Sum.

        -    :param b: Bee.
        -    :type b: str
        -    :param gone: Gone.
        -    :type gone: int
             :param a: Ay.
             :type a: str
        -    :return: Sum.
        -    :rtype: int
        +    :param b: Bee.
        +    :type b: str
        +    :param c: New text.
        +    :type c: int
             :raises KeyError: Never.
             """
             print(a)
    ''',
    "sphinx_against_quotes.py": '''
         def f(a, b):
        -    """:param b: Says "b"
        -    :param a: Ay."""
        +    """:param a: Ay.
        +    :param b: Says "b"
        +    """
             return a
    ''',
    "sphinx_types_alone.py": '''
         def f(new: int):
             """Sum.

        -    :type gone: int
        +    :param new: New text.
        +    :type new: int
             """
             print(new)
    ''',
    "psalm_types_alone.php": """
         <?php
         /**
          * Sum.
        - * @psalm-param int $gone
        + * @param $new New text.
          */
         function f($new) { echo $new; }
    """,
    "class.py": '''
         class Box:
             """A box.

             Args:
                 width: Across.
        -        depth: Gone.
        +        height: New text.
             """

             def __init__(self, width, height):
                 self.area = width * height
    ''',
    "keywords.py": '''
         def f(a, b, **options):
             """Sum.

             Args:
                 a: Ay.
        +        b: New text.
                 verbose: Passed on.
             """
             return a
    ''',
    "jsdoc.js": """
         /**
          * Sum.
        - * @param {Object} Options - All.
        - * @param {number} [Options.depth=1] - Depth.
        - * @param {string} gone - Gone.
          * @param {number} a - Ay.
        - * @returns {number} Sum.
        + * @param [b] - New text.
        + * @param {Object} options - All.
        + * @param {number} [options.depth=1] - Depth.
          * @see other
          */
         export function f(a, b = 1, options = {}) { g(a); }
    """,
    "destructured.js": """
         /**
          * Sum.
          * @param {Object} options All.
        + * @param b New text.
          */
         export function f({ depth }, b) { return b; }
    """,
    "one_line.ts": """
        -/** @param a - Ay. */
        +/**
        + * @param a - Ay.
        + * @param b - New text.
        + */
         export function f(a: number, b: number) { return a; }
    """,
    "Javadoc.java": """
         /** Sums. */
         public class Javadoc {
           /**
            * Sums.
            *
            * @param <T> kind
        -   * @param gone the one
        -   *     that went
        +   * @param a New text.
            * @param b bee
        -   * @return sum
            */
           public <T> void f(T a, int b) { g(a); }
         }
    """,
    "inline_result.py": '''
         def f(a):
             """Sum.

             Args:
                 a: Ay.
        -
        -    Returns: The sum.
             """
             print(a)
    ''',
    "by_position.js": """
         /**
          * Sums.
        + * @param a - New text.
          * @param {Object} options - All.
          * @param {number} options.depth - Depth.
        + * @param b - New text.
        - * @param {Element} $box - Box.
        + * @param {Element} box - Box.
          * @param {Array} pair - Both.
        + * @param c - New text.
          */
         function f(a, { depth }, b, box, [x, y], c) { g(a); }
    """,
    "banner.java": """
         /** A. */
         class A {
           /**********
            * Sums, as in {@code
            * @param sample
            * }
            * <pre>
            * @return sample
            * </pre>
            * @param a Ay.
        +   * @param b New text.
            **********/
           void f(int a, int b) { g(a); }
         }
    """,
    "array_keys.php": """
         <?php
         /**
          * Sums.
          *
        - * @param array $gone {
        - *     Gone.
        - *
        - *     @type int $x Ex.
        - * }
          * @param array $args {
          *     All.
          *
          *     @type int $depth Depth.
          * }
        + * @param $last New text.
          */
         function f($args, $last) { g($args); }
    """,
    "phpdoc.php": """
         <?php
         /**
          * Sums.
          *
        - * @param array<int, string> $Items Items.
        - * @psalm-param list<string> $Items
        - * @param int $gone Gone.
        + * @param array<int, string> $items Items.
        + * @psalm-param list<string> $items
        + * @param int &$count New text.
          */
         function f(array $items, int &$count) { return $items; }
    """,
    "yard.rb": """
         # Sums.
         #
        -# @param gone [String] gone
        -# @param options [Hash] all
        -# @option options [Integer] :depth depth
         # @param a [Integer] ay
        +# @param b New text.
        +# @param options [Hash] all
        +# @option options [Integer] :depth depth
         # @return [Integer] sum
         def f(a, b, options = {})
           a
         end
    """,
}


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize("name", REPAIRS)
def test_repairs(tmp_path, name, bom, newline):
    before, after = (bom + side.replace("\n", newline) for side in sides(REPAIRS[name]))
    assert sync(tmp_path / name, before)[0] == after
    assert findings(tmp_path / name) == ()


def function(parameters, fields, body="return 1", decorator=""):
    lines = [f"def f({parameters}):", '"""Sum.', "", *fields.split("\n"), '"""', body]
    return decorator + re.sub(r"\n    (?=\n)", "\n", "\n    ".join(lines)) + "\n"


@pytest.mark.parametrize(
    "code",
    [
        function("a, **options", ":param a: Ay.\n:param extra: Passed on."),
        function("a", ":param a: Ay.\n:param extra: Added.", decorator="@retry\n"),
        function("a", ":param a: Ay.\n:param extra: Later.\n:return: Sum.", body="..."),
        function("a", ":param a: Ay.\n:return: Sum.", body="raise Unsupported(a)"),
        function("a", ":param gone: Help text.", decorator="import click\n@click.command()\n"),
        function("a, b", "Args:\n    a: Ay.\n     b (int): Indented by a slip."),
        function("a, b", "Raises:\n    KeyError: Never."),
    ],
)
def test_leaves_what_the_code_could_explain(tmp_path, code):
    assert sync(tmp_path / "a.py", code) == (code, ())


@pytest.mark.parametrize(
    ("name", "code", "cause"),
    [
        ("a.py", function("a", "Args:\n    gone: Gone.\n\n:param a: Ay."), "mixes"),
        ("a.py", function("a", "Args:\n    gone: Gone\n    and more."), "laid out"),
        ("a.py", function("a", ":param gone: Gone\nand more."), "laid out"),
        ("a.py", function("a", "Args:\n    a: Ay.\n    Default: 1"), "laid out"),
        ("a.py", function("a", ":param gone: One.\n:param gone: Two."), "twice"),
        ("a.py", 'def f(a):\n    "Sum.\\n" ":param gone: Gone."\n    return a\n', "joined"),
        ("a.py", 'def f(a, b):\n    ":param a: Ay."\n    return a\n', "one line"),
        ("a.py", 'def f():\n    """:param gone: Gone."""\n    return 1\n', "nothing would"),
        (
            "a.js",
            "/** @inheritDoc\n * @param gone Gone. */\nfunction f(a) { g(a); }\n",
            "elsewhere",
        ),
        ("a.js", "/** @param gone Gone. @param a Ay. */\nfunction f(a) { g(a); }\n", "laid out"),
        (
            "a.js",
            "/**\n * @param b Gone.\n * This is slow.\n */\nfunction f() { g(); }",
            "runs into",
        ),
        ("a.py", function("", "Returns\n-------\nint\n    Sum.\n\n>>> f()", "g()"), "runs into"),
        ("a.py", function("", "Returns:\n    Sum.\n\n    Note: slow.", "g()"), "runs into"),
        ("a.rb", "# @param all [Hash] all\n# @option all :a ay\ndef f(a: 1) = a\n", "of its own"),
    ],
)
def test_reports_and_leaves_what_it_cannot_read(tmp_path, name, code, cause):
    new, (outcome,) = sync(tmp_path / name, code)
    assert (new, outcome.status) == (code, Status.WITHHELD)
    assert cause in outcome.reason


@pytest.mark.parametrize(
    ("old", "new", "is_rename"),
    [
        ("maxSize", "max_size", True),
        ("color", "colour", True),
        ("recieved", "received", True),
        ("normalise_text", "normalize_text", True),
        ("min_length", "max_length", False),
        ("start_x", "start_y", False),
        ("value1", "value2", False),
        ("timeout", "timeout_ms", False),
        ("path", "patch", False),
        ("source", "target", False),
    ],
)
def test_carries_text_over_only_on_evidence(tmp_path, old, new, is_rename):
    code, (outcome,) = sync(tmp_path / "a.py", function(new, f":param {old}: Mine."))
    assert code == function(new, f":param {new}: {'Mine' if is_rename else 'New text'}.")
    assert outcome.dropped == (() if is_rename else (f":param {old}: Mine.",))


@pytest.mark.parametrize(
    ("body", "text"), [("return b + 1", "Mine."), ("return b - 1", "New text.")]
)
def test_git_proves_a_rename_only_if_the_body_is_the_same(tmp_path, body, text):
    path = tmp_path / "größe und maß.py"
    path.write_text(function("a", ":param a: Mine.", "return a + 1"))
    for command in (["init"], ["add", "."], ["commit", "-m", "First"]):
        git(*command, cwd=tmp_path)
    code, _ = sync(path, function("b", ":param a: Mine.", body))
    assert code == function("b", f":param b: {text}", body)


def test_a_doubted_text_is_reported_and_not_added(tmp_path):
    code, outcomes = sync(
        tmp_path / "a.py",
        function("a, b", ":param a: Ay.\n:param gone: Gone."),
        model=StandIn("The second term.", confidence=0.1),
        min_confidence=None,
    )
    assert code == function("a, b", ":param a: Ay.")
    assert "the draft for `b` has confidence 0.10" in outcomes[0].reason


def test_moves_bytes_that_are_not_utf8(tmp_path):
    code = "/**\n * @param b caf\udce9\n * @param a Ay.\n */\nfunction f(a, b) { g(a); }\n"
    assert " * @param a Ay.\n * @param b caf\udce9\n" in sync(tmp_path / "a.js", code)[0]


@pytest.mark.parametrize("name", REPAIRS)
def test_git_applies_the_diff(tmp_path, name):
    before, after = sides(REPAIRS[name])
    path = tmp_path / name
    path.write_text(before)
    (result,) = annotate(path, model=StandIn("New text."), sync=True, inplace=False)
    change = result.change
    git("apply", cwd=tmp_path, input=patch(name, change.source, change.edits, change.new))
    assert path.read_text() == after


def test_the_command_prints_each_dropped_text(tmp_path):
    code = function("a", "Args:\n    a: Ay.\n    gone: Gone\n        for good.")
    (tmp_path / "a.py").write_text(code)
    assert sitdoc("annotate", cwd=tmp_path).returncode == 0
    run = sitdoc("annotate", "--sync", "--inplace", cwd=tmp_path)
    assert "a.py:1: dropped from f: gone: Gone for good." in run.stderr
    assert (run.returncode, sitdoc("check", cwd=tmp_path).returncode) == (0, 0)


# For each convention: its file, the code around a doc, the doc's margin, a heading and an entry.
PYTHON = 'def f({}):\n    """Sum.\n{}"""\n    return 1\n'
CONVENTIONS = {
    "google": ("a.py", PYTHON, "    ", ["Args:"], "    {}: {}"),
    "numpy": ("a.py", PYTHON, "    ", ["Parameters", "----------"], "{} : int\n    {}"),
    "sphinx": ("a.py", PYTHON, "    ", [], ":param int {}: {}"),
    "jsdoc": (
        "a.js",
        "/** Sum.\n{1}*/\nfunction f({0}) {{ return 1; }}\n",
        " * ",
        [],
        "@param {} {}",
    ),
    "phpdoc": (
        "a.php",
        "<?php\n/** Sum.\n{1}*/\nfunction f({0}) {{ g(); }}\n",
        " * ",
        [],
        "@param ${} {}",
    ),
    "yard": ("a.rb", "# Sum.\n{1}\ndef f({0})\n  1\nend\n", "# ", [], "@param {} [T] {}"),
}


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_random_drift_is_repaired_and_no_other_word_is_lost(tmp_path, convention):
    name, template, margin, heading, entry = CONVENTIONS[convention]
    path, names = tmp_path / name, ["alpha", "beta", "gamma", "delta", "kappa", "omega"]
    for seed in range(40):
        chance = random.Random(f"{convention} {seed}")
        listed = chance.sample(names, chance.randint(1, 5))
        actual = chance.sample(names, chance.randint(0, 5))
        texts = {n: f"Größe of {n}" + chance.choice(["", '\n        "more"!']) for n in listed}
        entries = chance.choice(["\n", "\n\n"]).join(entry.format(n, texts[n]) for n in listed)
        lines = ["", *heading, *entries.split("\n")]
        doc = "\n".join((margin + line).rstrip() for line in lines)
        doc += "" if convention == "yard" else chance.choice([" ", "\n    "])
        sigil = "$" * (convention == "phpdoc")
        before = template.format(", ".join(sigil + n for n in actual), doc)

        after, outcomes = sync(path, before, chance.choice(HOSTILE))

        assert findings(path) == (), after
        dropped = " ".join(text for outcome in outcomes for text in outcome.dropped)
        assert re.findall(r"Größe of (\w+)", after) == [n for n in actual if n in listed]
        assert re.findall(r"Größe of (\w+)", dropped) == [n for n in listed if n not in actual]
        for kept in set(listed) & set(actual):
            assert entry.format(kept, texts[kept]).replace("\n", f"\n{margin}") in after
        if name == "a.py":
            style = {"google": "GOOGLE", "numpy": "NUMPYDOC", "sphinx": "REST"}[convention]
            text = ast.get_docstring(ast.parse(after).body[0])
            read = docstring_parser.parse(text, docstring_parser.DocstringStyle[style])
            assert [parameter.arg_name for parameter in read.params] == actual
