"""The less usual ways in which a name becomes public, or a value secret."""

import pytest

from tests.pages import headings, pages_of

HELPERS = {"p/_b.py": '__all__ = ["y"]\ndef y(): ...\ndef z(): ...'}
CASES = {
    "removed from __all__": (
        {"p/a.py": '__all__ = ["x", "y"]\n__all__.remove("y")\ndef x(): ...\ndef y(): ...'},
        ["x"],
    ),
    "__all__ from a variable": (
        HELPERS | {"p/a.py": 'from ._b import *\n__all__ = [*theirs, "x"]\ndef x(): ...'},
        ["x", "y"],
    ),
    "__all__ from names": ({"p/a.py": "def x(): ...\n__all__ = [x.__name__]"}, ["x"]),
    "another's __all__": (
        HELPERS | {"p/__init__.py": "from . import _b\nfrom ._b import y\n__all__ = _b.__all__"},
        ["y"],
    ),
    "blocks that run on import": (
        {
            "a.py": """
                with suppress(ImportError):
                    def a(): ...
                try: ...
                finally:
                    def b(): ...
                if __name__ == "__main__":
                    def no(): ...
                else:
                    def c(): ...
            """
        },
        ["a", "b", "c"],
    ),
    "a wildcard leaves the default": (
        {
            "index.js": 'export * from "./_a"; export * from "./_b"',
            "_a.js": "export function a() {}\nexport default function no() {}",
            "_b.js": "export default function b() {}\nexport { b };",
        },
        ["a", "b"],
    ),
    "functions named as their modules": (
        {
            "src/lib.rs": "mod a; mod b; mod c;\npub use {a::*, self::b::b, crate::c::c};",
            **{f"src/{name}.rs": f"pub fn {name}() {{}}" for name in "abc"},
        },
        ["a", "b", "c"],
    ),
    "an impl by path": (
        {
            "Cargo.toml": "lib = 3",
            "src/lib.rs": "mod a;\npub struct S;",
            "src/a.rs": "impl crate::S { pub fn new() {} }",
        },
        ["S", "S::new"],
    ),
    "a template's manifest, which is not TOML": (
        {"Cargo.toml": "[package]\nauthors = [{{authors}}]", "src/lib.rs": "pub struct S;"},
        ["S"],
    ),
    "exported macros": (
        {
            "src/lib.rs": "mod a;",
            "src/a.rs": "#[macro_export]\nmacro_rules! m { () => {} }\nmacro_rules! no {}",
        },
        ["m!"],
    ),
    "a file that is never built": (
        {
            "a.go": "package a\nfunc A() {}\n",
            "b.go": "//go:build ignore\n\npackage b\nfunc B() {}\n",
        },
        ["A"],
    ),
    "a base that is not public": (
        {"A.java": "class B { public void b() {} void no() {} }\npublic class A extends B {}"},
        ["A", "A.b"],
    ),
    "Symfony's tests": ({"A.php": "<?php class A {}", "Tests/B.php": "<?php class B {}"}, ["A"]),
}


@pytest.mark.parametrize("case", CASES)
def test_the_public_definitions_and_no_others_are_on_one_page(tmp_path, case):
    files, expected = CASES[case]
    (page,) = (text for name, text in pages_of(tmp_path, files).items() if name != "index.md")
    assert sorted(headings(page)) == expected


@pytest.mark.parametrize(
    ("name", "code", "row"),
    [
        ("a.py", "LOW, HIGH = 1, 2", "| `HIGH` | `2` |"),
        ("a.js", "module.exports = { HIGH: 2, f() {} };", "| `HIGH` | `2` |"),
        ("a.rb", "class A\n  class << self\n    attr_reader :high\n  end\nend", "| `high` |"),
    ],
)
def test_variables_are_found(tmp_path, name, code, row):
    assert row in "".join(pages_of(tmp_path, {name: code}).values())


def test_each_python_overload_keeps_its_doc(tmp_path):
    code = '@overload\ndef f(a: int): "Add."\n@overload\ndef f(a: str): "Join."\ndef f(a): ...'
    page = pages_of(tmp_path, {"a.py": code})["a.md"]
    assert "def f(a: int)\n```\n\nAdd." in page
    assert "def f(a: str)\n```\n\nJoin." in page


def test_numpys_see_also_becomes_a_list_of_links(tmp_path):
    code = '''
        def f():
            """Do.

            See Also
            --------
            g : The other,
                which is slow.
            g, absent

            More prose here.
            """
        def g(): ...
    '''
    page = pages_of(tmp_path, {"a.py": code})["a.md"]
    assert "- [`g`](#g): The other, which is slow.\n- [`g`](#g), `absent`\n\nMore prose" in page


def test_credentials_of_any_spelling_and_in_any_place_are_hidden(tmp_path):
    files = {
        "a.py": """
            SECRET_KEY = "a{hunter22}"
            PASSWORD = "my hunter22 phrase"
            DB_PASS = "hunter22"
            AUTH = ("me", "hunter22")
            DSN = "host=db password=hunter22"
            URL = "https://host.test/?api_key=hunter22"
            KEPT: Annotated[str, Field("ghp_hunter22hunter22")]
            class A(make(password="hunter22"), token="hunter22"): ...
            def f(a: Annotated[str, Field("ghp_hunter22hunter22")], token: "Token", pass_="ok"): ...
        """,
        "b.ts": 'export class A extends make({ password: "hunter22" }) {}',
        "c.rb": 'TOKEN = %q(hunter22)\nA = Struct.new(:a, token: "hunter22") do\ndef f; end\nend',
        "d.php": "<?php\nconst TOKEN = <<<X\nhunter22\nX;",
    }
    text = "".join(pages_of(tmp_path, files).values())
    assert "hunter22" not in text
    assert 'token: "Token", pass_="ok"' in text
