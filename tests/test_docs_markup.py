"""Existing docs become Markdown that every renderer reads alike, and text stays text."""

# ruff: noqa: E501

import subprocess
import sys
from html.parser import HTMLParser
from textwrap import dedent, indent

import pytest

from tests.pages import pages_of, publish, read_pages, save, tokens
from tests.support import HOSTILE, StandIn

# A file in each language with a type `Box` to refer to, and the margin of a doc's lines.
FILES = {
    "m.py": ('class Box:\n    def put(self): ...\ndef f(a, b=2):\n    r"""\n%s\n    """', "    "),
    "m.js": ("export class Box { put() {} }\n/**\n%s\n */\nexport function f(a, b = 2) {}", " * "),
    "Box.java": (
        "public class Box {\npublic void put() {}\n/**\n%s\n */\npublic int f(int a) {}\n}",
        " * ",
    ),
    "m.go": ("package m\n\ntype Box int\n\n%s\nfunc F() {}\n", "// "),
    "lib.rs": ("pub struct Box;\nimpl Box { pub fn put() {} }\n%s\npub fn f() {}", "/// "),
    "m.rb": ("class Box\ndef put; end\n\n%s\ndef f(a, b = 2); end\nend", "# "),
    "m.php": ("<?php\nclass Box { function put() {} }\n/**\n%s\n */\nfunction f($a) {}", " * "),
}


def source(name, doc):
    code, margin = FILES[name]
    return code % indent(dedent(doc).strip("\n"), margin, lambda line: True)


@pytest.mark.parametrize(
    ("name", "doc", "expected"),
    [
        ("m.py", ":class:`Box`, :py:meth:`~m.Box.put`", "[`Box`](#box), [`put()`](#boxput)"),
        ("m.py", ":class:`!Box` :func:`os.stat` :ref:`this <that>`", "`Box` `os.stat()` this"),
        ("m.py", "``Box`` but ``a`` and __init__", "[`Box`](#box) but `a` and `__init__`"),
        ("lib.rs", "`Box`, `put()` and `put`", "[`Box`](#box), `put()` and `put`"),
        ("m.py", ":pep:`8`", "[PEP 8](https://peps.python.org/pep-0008/)"),
        ("m.py", "`A <https://a.org/>`_ `B`_\n\n.. _B: https://b.org", "[A](https://a.org/) [B](https://b.org)"),
        ("m.py", "[a](../gone.md) [the box][m.Box] http://host:port/", "a [the box](#box) `http://host:port/`"),
        ("m.py", "Like so::\n\n    x = {1}\n\nDone.", "Like so:\n\n```python\nx = {1}\n```\n\nDone."),
        ("m.py", "Try:\n>>> f(1)\n2", "Try:\n\n```pycon\n>>> f(1)\n2\n```"),
        ("m.py", ".. code-block:: sh\n   :linenos:\n\n   ls", "```sh\nls\n```"),
        ("m.py", ".. deprecated:: 2.0\n   Use `Box`.", "> **Deprecated since version 2.0:** Use [`Box`](#box)."),
        ("m.py", ".. warning:: Hot\n   stuff::\n\n      x\n", "> **Warning:** Hot stuff:\n\n```python\nx\n```"),
        ("m.py", "Title\n=====\n\n* one\n  more\n* two", "**Title**\n\n- one more\n- two"),
        ("m.py", ":param b: Two\n    lines.\n:type b: int", "| `b` | `int` | `2` | Two lines. |"),
        ("m.py", ":raises KeyError: If so.\n:rtype: Box", "**Returns** [`Box`](#box)\n\n**Raises** `KeyError`"),
        ("m.py", ":param a: So::\n\n        x = 1", "More on `a`:\n\n```python\nx = 1\n```"),
        ("m.py", "Args:\n    a (str): One.\n\nExample:\n    >>> f()", "One. |\n| `b` |  | `2` |  |\n\n**Example**\n\n```pycon"),
        ("m.py", "Parameters\n----------\na : int, optional\n    One.\n\nNotes\n-----\nHi.", "| `a` | `int` |  | One. |"),
        ("m.py", "a | b\n--- | ---\n1 | `x`", "| a | b |\n| --- | --- |\n| 1 | `x` |"),
        ("m.js", "{@link Box#put} {@link Box|it} {@link Gone}", "[`Box.put`](#boxput) [it](#box) `Gone`"),
        ("m.js", "@param {Box|null} a - One.\n@param a.size Big.", "[`Box`](#box) \\| `null` |  | One. |\n| `a.size` |"),
        ("m.js", "@example\nf(<a/>)\n\nf()\n@see Box\n@memberof x", "```javascript\nf(<a/>)\n\nf()\n```\n\n**See:** [`Box`](#box)\n\n[//]"),
        ("m.js", "Old.\n@deprecated Use {@link Box}.", "> **Deprecated:** Use [`Box`](#box)."),
        ("m.js", "1. one\n   ```sh\n   ls\n   ```", "1. one\n\n```sh\nls\n```"),
        ("Box.java", "A <b>b</b> {@code c<d>}.<p>See {@link #put()}.", "A **b** `c<d>`.\n\nSee [`put()`](#boxput)."),
        ("Box.java", "<ul>\n  <li>a &lt; b</li>\n  <li>c\n</ul>", "- a &lt; b\n- c"),
        ("Box.java", "<pre>{@code\n  @A List<T> x;\n}</pre>", "```java\n@A List<T> x;\n```"),
        ("Box.java", "{@code x\n* y}, or {@code\nif (a) { b(); }}<p>Done.", "`x * y`, or\n\n```java\nif (a) { b(); }\n```\n\nDone."),
        ("Box.java", "<table><tr><th>a<th>b<tr><td>1<td>2</table>", "| a | b |\n| --- | --- |\n| 1 | 2 |"),
        ("Box.java", '@return <a href="https://a.org">it</a>', "**Returns** `int` \u2013 [it](https://a.org)"),
        ("m.go", "F is *not* x[i].\n\n# Use\n\n  - a [Box]", "F is \\*not\\* x\\[i\\].\n\n**Use**\n\n- a [`Box`](#box)"),
        ("lib.rs", "[`Box::put`] [it](crate::Box) [Vec] [b][c]\n\n[c]: Box", "[`Box::put`](#boxput) [it](#box) `Vec` [b](#box)"),
        ("lib.rs", "[`put`](struct.Box.html#method.put)", "[`put`](#boxput)"),
        ("lib.rs", "# Examples\n```no_run\n# use x;\nf();\n```", "**Examples**\n\n```rust\nf();\n```"),
        ("m.rb", "{Box#put}, #put, +a+ and <tt>b</tt>:\n\n  f 1", "[`Box#put`](#boxput), [`#put`](#boxput), `a` and `b`:\n\n```ruby\nf 1"),
        ("m.rb", "@param a [Hash] One.\n@option a [Box] :in Two.", "| `a[:in]` | [`Box`](#box) |  | Two. |"),
        ("m.php", "@param Box $a One.\n@psalm-param Box<T> $a\n@see Box::put()", "| `$a` | [`Box`](#box) | One. |\n\n**See:** [`Box::put()`](#boxput)"),
    ],
)  # fmt: skip
def test_markup_is_translated(tmp_path, name, doc, expected):
    pages = pages_of(tmp_path, {name: source(name, doc)})
    del pages["index.md"]
    assert expected in "".join(pages.values())


TRICKS = [
    "<script>alert(1)</script> and <img src=x onerror=alert(1)>",
    "{danger()} and {{ page }} and a|b and `c|d` and ``e`f`` and ` alone",
    "import os from 'os'",
    "[x](javascript:alert(1)) <javascript:alert(1)> ![y](gone.png) <!-- open",
    "`<script>alert(1)</script>` &lt;script&gt; \\<b> &#60;i>",
    "# Title {#id}\n\n:::danger\n\n````\n```\n<script>\n````",
]


def hostile_project():
    files = {
        f"p{index}/{name}": source(name, trick).replace("package m", f"package p{index}")
        for index, trick in enumerate(TRICKS)
        for name in FILES
    }
    files["cells.py"] = f'''
        ODD = "a|b`<script>{{x}}\\\\"
        def größe(a="|", b="`", c="```"):
            r"""Take :func:`größe`.

            :param a: {TRICKS[0]}
            :param b: {TRICKS[1]}
            """
        PATTERN = "(?<![a])"
        def Case(): ...
        def case(): "Not :func:`Case`, but :func:`case`."
        def constants(): "See :data:`ODD` and :func:`constants`."
    '''
    return files


def test_text_stays_text(tmp_path):
    pages = pages_of(tmp_path, hostile_project())
    for page in pages.values():
        for token in tokens(page):
            assert not token.type.startswith(("html", "image"))
            assert not token.attrs.get("href", "").startswith("javascript")
    cells = [t for t in tokens(pages["cells.md"]) if t.type == "inline" and "danger" in t.content]
    shown = "".join(child.content for child in cells[0].children)
    assert shown == "{danger()} and {{ page }} and a|b and c|d and e`f and ` alone"


@pytest.mark.parametrize("reply", HOSTILE + TRICKS)
def test_the_models_text_stays_text(tmp_path, reply):
    page = pages_of(tmp_path, {"m.py": "def f(): ..."}, StandIn(reply), min_confidence=0)["m.md"]
    kinds = {token.type.removesuffix("_open").removesuffix("_close") for token in tokens(page)}
    assert kinds <= {"heading", "paragraph", "inline", "text", "code_inline", "fence", "em", "link"}
    assert [t.attrs["href"] for t in tokens(page) if t.type == "link_open"] == ["index.md"]


@pytest.mark.parametrize("name", FILES)
def test_deep_and_unclosed_markup_is_survived(tmp_path, name):
    stairs = "\n".join(f"{'  ' * depth}- a" for depth in range(400))
    unclosed = "\n\n".join(
        opener * 2000 for opener in ("[", "`a``", "{@link ", "<b>", "**a ", "> ")
    )
    assert "- a" in "".join(
        pages_of(tmp_path, {name: source(name, f"{stairs}\n\n{unclosed}")}).values()
    )


class Content(HTMLParser):
    """Collects the elements and the text in the main part of a page that MkDocs built."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html.partition('role="main">')[2].partition("<footer")[0])

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_mkdocs_builds_the_pages_in_strict_mode(tmp_path):
    odd_names = {
        "index.py": "def f(): ...",
        "README.py": "def f(): ...",
        "2d.js": "function $() {}",
    }
    config = "site_name: Test\nvalidation: {anchors: warn, unrecognized_links: warn}\n"
    save(tmp_path, hostile_project() | odd_names | {"mkdocs.yml": config, "docs/README.md": "# Hi"})
    publish(tmp_path)
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr

    built = {
        name: Content((tmp_path / "site" / name[:-3] / "index.html").read_text("utf-8"))
        for name in read_pages(tmp_path).keys() - {"README.md"}
    }
    assert not any(page.tags & {"script", "img", "b", "i"} for page in built.values())
    assert not any("sitdoc" in page.text for page in built.values())
    assert "{danger()} and {{ page }} and a|b and c|d and e`f and ` alone" in built["cells.md"].text
    assert TRICKS[0] in built["p0.m.md"].text
