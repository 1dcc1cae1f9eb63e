"""Python's docstrings, judged by CPython, ruff and black."""

import ast
import doctest
import inspect
import runpy
import subprocess
import sys
import warnings
from textwrap import dedent

import pytest

from sitdoc.config import Settings
from sitdoc.house_style import style_for
from sitdoc.languages.python import PYTHON
from sitdoc.syntax.definition import Skip
from tests.support import CASES, HOSTILE, StandIn, annotate, annotated, copy_case, definitions

FUNCTION = """\
def read(path: str, *lines, limit=3) -> Iterator[str]:
    if not path:
        raise ValueError(path)
    yield path


def size(path) -> int:
    return 1
"""
PROJECT = '''\
"""A module."""

from typing import Literal, Protocol


class Sink(Protocol):
    def write(self, chunk: bytes) -> int: ...
    def close(self) -> None: ...


class Empty: ...


class Yard:
    size = 1

    def __init__(self, size, *more, **options):
        # Kept for later.
        self.size = size

    @property
    def area(self):
        return self.size

    class Shed:
        def weigh(self, separator: Literal["\\\\"], _unused=None):
            if separator:
                raise KeyError(separator)
            yield separator


def maker(step):
    # The inner function closes over it.
    @staticmethod
    def add(n):
        return n + step

    return add


def spaced(step):

    return step


def sectioned():
    # Helpers

    def inner():
        pass


def stub_with_a_long_header(
    first_argument: int, second_one
) -> int: ...
def first() -> None: ...
# A comment between stubs.
def second() -> None: ...
'''


def tool(*arguments, cwd):
    run = subprocess.run(
        [sys.executable, "-m", *arguments], cwd=cwd, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr


def docstrings(code):
    with warnings.catch_warnings(action="error"):
        tree = ast.parse(code)
    return {
        node.name: ast.get_docstring(node)
        for node in ast.walk(tree)
        if hasattr(node, "decorator_list")
    }


@pytest.mark.parametrize(
    ("style", "read", "size"),
    [
        (
            "google",
            "X.\n\nArgs:\n    path: X.\n    *lines: X.\n    limit: X.\n\nYields:\n    X.\n\n"
            "Raises:\n    ValueError: X.",
            "X.\n\nArgs:\n    path: X.\n\nReturns:\n    X.",
        ),
        (
            "numpy",
            "X.\n\nParameters\n----------\npath : str\n    X.\n*lines\n    X.\nlimit\n    X.\n\n"
            "Yields\n------\nstr\n    X.\n\nRaises\n------\nValueError\n    X.",
            "X.\n\nParameters\n----------\npath\n    X.\n\nReturns\n-------\nint\n    X.",
        ),
        (
            "sphinx",
            "X.\n\n:param path: X.\n:param lines: X.\n:param limit: X.\n:yield: X.\n"
            ":raises ValueError: X.",
            "X.\n\n:param path: X.\n:return: X.",
        ),
    ],
)
def test_each_style_has_every_section(tmp_path, style, read, size):
    code = annotated(tmp_path / "a.py", FUNCTION, "X.", style=style)
    assert docstrings(code) == {"read": read, "size": size}


@pytest.mark.parametrize("style", ["google", "numpy"])
@pytest.mark.parametrize("reply", ["Returns it.", "Weigh every sack of grain that is in the shed."])
def test_a_clean_project_stays_clean(tmp_path, style, reply):
    (tmp_path / "pyproject.toml").write_text(
        f'[tool.ruff]\nline-length = 71\nlint.select = ["D", "E", "W"]\n'
        f'lint.pydocstyle.convention = "{style}"\n[tool.black]\nline-length = 71\n'
    )
    (tmp_path / "a.py").write_text(PROJECT)
    tool("ruff", "format", "--diff", cwd=tmp_path)

    annotated(tmp_path / "a.py", PROJECT, reply)

    tool("ruff", "format", "--diff", cwd=tmp_path)
    tool("ruff", "check", cwd=tmp_path)
    tool("black", "--check", "--diff", ".", cwd=tmp_path)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("pyproject.toml", "[tool.black]\nline-length = 40"),
        ("ruff.toml", "line-length = 99\n[lint.pycodestyle]\nmax-doc-length = 40"),
        ("setup.cfg", "[flake8]\nmax-line-length = 40"),
        (".editorconfig", "[*.py]\nmax_line_length = 40"),
    ],
)
def test_docs_wrap_to_the_projects_line_length(tmp_path, name, settings):
    (tmp_path / name).write_text(settings)
    code = annotated(tmp_path / "a.py", "def f(a):\n    return a\n", "Give " + "a b c " * 20)
    assert max(map(len, code.splitlines())) in (39, 40)


def test_the_projects_own_style_is_the_default(tmp_path):
    (tmp_path / "old.py").write_text('def g(a):\n    """Go.\n\n    :param a: It.\n    """\n')
    assert ":param path:" in annotated(tmp_path / "a.py", FUNCTION)


def test_the_formatter_case_passes_both_formatters(tmp_path):
    annotate(copy_case("python/formatter_blanks.py", tmp_path))
    tool("ruff", "format", "--diff", cwd=tmp_path)
    tool("black", "--check", ".", cwd=tmp_path)


@pytest.mark.parametrize("name", ["crlf.py", "cr_only.py", "latin1.py", "comment_first.py"])
def test_every_old_line_survives_and_new_ones_end_alike(tmp_path, name):
    path = copy_case(f"python/{name}", tmp_path)
    old = path.read_bytes().splitlines(keepends=True)
    annotate(path, model=StandIn("Return the dish at número → 寿司."))
    new = path.read_bytes().splitlines(keepends=True)

    remaining = iter(new)
    assert all(line in remaining for line in old)
    assert len({line[len(line.rstrip(b"\r\n")) :] for line in new}) == 1
    assert all(docstrings(path.read_bytes()).values())


def test_a_docstring_goes_below_a_type_comment_and_above_others(tmp_path):
    code = annotated(
        tmp_path / "a.py", (CASES / "python/comment_first.py").read_text(), summary_only=True
    )
    assert '-> int\n    """Do the work."""\n' in code
    assert '"""Do the work."""\n    # pylint: disable-next' in code


def test_quotes_and_backslashes_read_back_as_written(tmp_path):
    reply = HOSTILE[1]
    assert "\\N" in reply
    code = annotated(tmp_path / "a.py", "def f(): pass\n", reply, line_length=200)
    assert docstrings(code)["f"] == reply + "."


@pytest.mark.parametrize("style", ["google", "numpy", "sphinx"])
@pytest.mark.parametrize("reply", HOSTILE)
def test_no_reply_breaks_out_or_becomes_a_doctest(tmp_path, reply, style):
    code = annotated(tmp_path / "a.py", FUNCTION, reply, style=style, line_length=40)
    for docstring in docstrings(code).values():
        assert docstring
        assert doctest.DocTestParser().get_examples(docstring) == []


def test_an_override_goes_on_inheriting_its_doc(tmp_path):
    path = copy_case("python/inherited.py", tmp_path)
    annotate(path)
    assert inspect.cleandoc(runpy.run_path(path)["Store"].put.__doc__).startswith("Save key")
    assert runpy.run_path(path)["Disk"].put.__doc__ is None


def test_bases_are_followed_into_other_files(tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/__init__.py").write_text("from .base import Store as Store")
    (tmp_path / "app/base.py").write_text(
        "import pydantic\nclass Model(pydantic.BaseModel): pass\nclass Store:\n def put(s): pass"
    )
    (tmp_path / "app/disk.py").write_text(
        "from app import Store\nfrom . import base\nclass User(base.Model): pass\n"
        "class Disk(Store):\n def put(s): pass\n def trim(s): pass"
    )
    skips = {name: d.skip for name, d in definitions(tmp_path / "app/disk.py").items()}
    assert skips == {
        "User": Skip.SCHEMA,
        "Disk": None,
        "Disk.put": Skip.OVERRIDE,
        "Disk.trim": None,
    }


@pytest.mark.parametrize(
    ("code", "skip"),
    [
        ("from click import command as c\n@c()\ndef f(): pass", Skip.COMMAND),
        ("def f(): pass\napp.command()(f)", Skip.COMMAND),
        ("import fire\ndef f(): pass\nfire.Fire()", Skip.COMMAND),
        ("@bp.route('/a')\ndef f(): pass", Skip.ROUTE),
        ("def f(): pass\napp.add_api_route('/a', f)", Skip.ROUTE),
        ("def f(): pass\nAgent(tools=[f])", Skip.TOOL),
        ("def f(): pass\nupdate_wrapper(f, g)", Skip.WRAPPED),
        ("def f(): pass\nprint(inspect.getdoc(f))", Skip.INTROSPECTED),
        ("def reg(g): HELP.append(g.__doc__)\n@reg\ndef f(): pass", Skip.INTROSPECTED),
        (
            "class E(Exception):\n def __str__(self): return self.__doc__\nclass f(E): pass",
            Skip.INTROSPECTED,
        ),
        ("import enum, pydantic\nclass f(enum.Enum): A = 1", Skip.SCHEMA),
        ("class A(B):\n def f(self): return super().f()", Skip.OVERRIDE),
        ("def f(): ...  # type: ignore", Skip.CROWDED),
        ("def f():  # sitdoc: skip\n pass", Skip.MARKED),
        ("x = 1\n# sitdoc: skip\n@cache\ndef f(): pass", Skip.MARKED),
        ("def f(\n a,\n):  # sitdoc: skip\n pass", Skip.MARKED),
        ("class A:  # sitdoc: skip\n def f(self): pass", Skip.MARKED),
        ("# sitdoc: skip\nimport os\ndef f(): pass", Skip.MARKED),
        ("def f(): pass\n# sitdoc: skip-file", Skip.MARKED),
        ('"""Generated by a tool."""\ndef f(): pass', Skip.GENERATED),
        ("# This file is auto-generated.\ndef f(): pass", Skip.GENERATED),
        ("import a\n# AUTOGENERATED DO NOT EDIT\ndef f(): pass", Skip.GENERATED),
        ("import a\nKEY = 1  # Do not modify.\ndef f(): pass", None),
        ("import a\n# Generated with openssl\nKEY = 1\ndef f(): pass", None),
        ("# Filters copy and do not modify\n# their input.\ndef f(): pass", None),
        pytest.param(f"DATA = '{'a' * 9000}'\ndef f(): pass", None, id="long data"),
        pytest.param(f"def f(): {'a;' * 9000}", Skip.GENERATED, id="minified"),
        ("@get_app().route('/')\ndef f(): pass", Skip.ROUTE),
        ("@(app\n  .route('/'))\ndef f(): pass", Skip.ROUTE),
        ("def f(): pass\napp.get('/', tags=tags())(f)", Skip.ROUTE),
        ("def f(): pass\nhandlers.get(kind)(f)", None),
        ("@app.callback(hidden=True)\ndef f(): pass", Skip.COMMAND),
        ("@app.callback(Output('a'))\ndef f(): pass", None),
        ("from typer import run\ndef f(): pass\nrun(f)", Skip.COMMAND),
        ("def f(): pass\nmodel.bind_tools([f])", Skip.TOOL),
        ("def f(): pass\ntools = ['f']", None),
        ("def f(): pass\nf = wraps(g)(f)", Skip.WRAPPED),
        ("def f(): pass\nprint(getattr(f, '__doc__'))", Skip.INTROSPECTED),
        ("def f(): pass\nfor c in (f, g): add(help=c.__doc__)", Skip.INTROSPECTED),
        ("def f(): pass\nfor c in (g, h): add(help=c.__doc__)\nf()", None),
        ("class f:\n def __str__(self): return getdoc(type(self))", Skip.INTROSPECTED),
        ("def d(g): g.__doc__ = TEXT\n@d\ndef f(): pass", Skip.INTROSPECTED),
        ("def d(g):\n w.__doc__ = g.__doc__\n return w\n@d\ndef f(): pass", None),
        ("class f:\n def __init__(self, g): self.__doc__ = g.__doc__", None),
        ("import marshmallow\nclass f(marshmallow.Schema): pass", Skip.SCHEMA),
        ("import marshmallow\nclass f(marshmallow.fields.Field): pass", None),
        ("# sitdoc: skip\ndef g(): pass\ndef f(): pass", None),
        ("def f(): return '# sitdoc: skip'", None),
        ("from unittest import mock\n@mock.patch('a')\ndef f(): pass", None),
        ("import enum\nclass f(enum.Enum): A = 1", None),
    ],
)
def test_skips(tmp_path, code, skip):
    (tmp_path / "a.py").write_text(code + "\n")
    (found,) = (d for d in definitions(tmp_path / "a.py").values() if d.name == "f")
    assert found.skip is skip


def test_a_setting_opts_in_to_a_skipped_kind(tmp_path):
    code = annotated(tmp_path / "a.py", "@app.command()\ndef f(): pass\n", document={Skip.COMMAND})
    assert docstrings(code)["f"]


def test_only_public_definitions_are_documented_by_default(tmp_path):
    code = """
        __all__ = ["A", "f"]
        def f():
            def nested(): pass
        def unlisted(): pass
        class A:
            def __init__(self): pass
            def __repr__(self): pass
            def _own(self): pass
            def run(self): pass
    """
    written = docstrings(annotated(tmp_path / "a.py", dedent(code), all=False))
    assert {name for name, doc in written.items() if doc} == {"f", "A", "__init__", "run"}


@pytest.mark.parametrize(
    ("handler", "raises"),
    [
        ("KeyError", ("ValueError",)),
        ("Exception", ()),
        ("", ()),
        ("(A, ValueError) as e", ()),
        ("(own.HTTPError, _Stop) as e", ("ValueError",)),
        ("ERRORS", ()),
        ("self.errors", ()),
    ],
)
def test_an_exception_is_listed_only_if_it_escapes(tmp_path, handler, raises):
    (tmp_path / "a.py").write_text(
        f"def f():\n try: raise ValueError\n except {handler}: raise error\n"
    )
    assert definitions(tmp_path / "a.py")["f"].signature.raises == raises


@pytest.mark.parametrize(
    "code",
    [
        b"def f[T = int, *Ts = *tuple[int], **P = [int]](x: T = 1) -> T:\n    return x\n",
        b"type A[T = int] = list[T]\nclass B[T: (int, str) = int](C[T]):\n    x = 1\n",
        b"def f(x):\n    return t'{x}' t'a'\n",
        b"class A:\n    @a\n#    @b\n    def f(self):\n        pass\n",
        b"def f():\n    return (a +\nb)\ndef g[T = int](): pass\n",
        b"def f():\n  \f\f    return 1\n",
        b"# Jos\xe9\n# coding: latin-1\ndef f():\n    pass\n",
    ],
)
def test_valid_code_that_the_parsers_trip_on_is_documented(tmp_path, code):
    (tmp_path / "a.py").write_bytes(code)
    (result,) = annotate(tmp_path / "a.py")
    assert (result.error, result.unparsed_lines) == (None, ())
    assert all(each.doc for each in definitions(tmp_path / "a.py").values())


@pytest.mark.parametrize("method", [":\n        # Why.\n        return 1", ": \\\n    return 1"])
def test_documenting_a_member_does_not_change_what_the_model_reads(tmp_path, method):
    path = tmp_path / "a.py"
    code = f"class A:\n    def f(self){method}\n"
    seen = []
    for text in (code, annotated(path, code).replace('"""Do the work."""', "", 1)):
        path.write_text(text)
        annotate(path, model=(model := StandIn()))
        seen.append(model.asked[0].code.text)
    assert seen == ["class A:\n    def f(self):"] * 2


def test_fields_leave_out_what_callers_never_see(tmp_path):
    (tmp_path / "a.py").write_text(
        "class A:\n @staticmethod\n def __new__(cls, a): raise errors().Bad\ndef f(): yield None\n"
    )
    found = definitions(tmp_path / "a.py")
    signature = found["A.__new__"].signature
    assert ([p.name for p in signature.parameters], signature.raises) == (["a"], ())
    assert not found["f"].signature.yields


def test_long_runs_of_one_pattern_do_not_stall_the_run(tmp_path):
    word, key, rule = "a" * 200_000, "sk-" * 200_000, "--\n" * 20_000
    code = f'"""{rule}"""\ndef f(a):\n    return a.__doc__, a.run("{word}"), "{key}"\n'
    assert docstrings(annotated(tmp_path / "a.py", code))["f"]


def test_a_templates_pyproject_does_not_end_the_run(tmp_path):
    (tmp_path / "template").mkdir()
    (tmp_path / "template/pyproject.toml").write_text("{% if name %}")
    assert style_for(tmp_path / "template/a.py", PYTHON, Settings()).line_length == 88
