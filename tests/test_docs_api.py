"""Which names the pages hold in each language, and what they say of them."""

import pytest

from tests.pages import headings, pages_of


def test_python_names_are_documented_where_users_import_them(tmp_path):
    pages = pages_of(
        tmp_path,
        {
            "src/shop/__init__.py": """
                from ._cart import _Cart as Cart, hidden
                from ._tax import *
                from .stock import count
                __all__ = ["Cart", "rate"]
                __all__ += ["count"]
                def unlisted(): ...
            """,
            "src/shop/_cart.py": """
                class _Base:
                    def clear(self): ...
                class _Cart(_Base):
                    def add(self, item): ...
                    def _sum(self): ...
                def hidden(): ...
            """,
            "src/shop/_tax.py": "def rate(): ...\ndef other(): ...",
            "src/shop/stock.py": 'import os\ndef count():\n    """Count it. Slowly."""',
            "src/spread/over/eggs.py": "def fry(): ...",
            "tests/test_shop.py": "def helper(): ...",
        },
    )
    assert set(pages) == {"index.md", "shop.md", "shop.stock.md", "spread.over.eggs.md"}
    assert headings(pages["shop.md"]) == ["Cart", "Cart.add", "Cart.clear", "rate"]
    assert "| [`count`](shop.stock.md#count) | function | Count it. |" in pages["shop.md"]
    assert "| [`shop.stock`](shop.stock.md) | Count it. |" in pages["shop.md"]


def test_all_covers_private_and_nested_definitions(tmp_path):
    code = {"_inner.py": "def _outer():\n    def nested(): ..."}
    page = pages_of(tmp_path, code, all=True)["module-_inner.md"]
    assert headings(page) == ["_outer", "_outer.nested"]


def test_a_python_class_shows_bases_attributes_overloads_and_inherited_docs(tmp_path):
    code = '''
        from typing import overload
        LIMIT: int = 3
        """The most."""
        logger = make()

        class Store:
            def get(self, key):
                """Fetch a value. It may wait."""

        class Disk(Store, metaclass=Meta):
            """Keep files.

            Args:
                root: Where.

            Attributes:
                size (int): In bytes.
            """
            #: How to open.
            mode = "r"

            def __init__(self, root: Store | None = None):  # noqa
                self.root = root
                self._cache = {}

            @overload
            def get(self, key: int) -> int: ...
            @overload
            def get(self, key: str) -> str: ...
            def get(self, key): ...

            @property
            def free(self) -> int: ...
            @free.setter
            def free(self, value): ...

            @deprecated("Use get.")
            def fetch(self): ...
            def __len__(self): ...
    '''
    page = pages_of(tmp_path, {"store.py": code})["store.md"]
    assert headings(page)[2:] == ["Disk", "Disk.__init__", "Disk.get", "Disk.free", "Disk.fetch"]
    for expected in [
        "| `LIMIT` | `int` | `3` | The most. |",
        "Bases: [`Store`](#store-class)",
        "| `root` | [`Store`](#store-class) \\| `None` | `None` | Where. |",
        '| `mode` |  | `"r"` | How to open. |',
        "| `size` | `int` |  | In bytes. |",
        "\ndef get(self, key: int) -> int\ndef get(self, key: str) -> str\n```",
        "Fetch a value. *(from [`Store`](#storeget))*",
        "*property*",
        "> **Deprecated:** Use get.",
        "**Special methods:** `__len__`",
    ]:
        assert expected in page
    assert not any(word in page for word in ("logger", "_cache", "noqa"))


def test_syntax_newer_than_the_interpreter_is_read(tmp_path):
    code = '''
        type Pair[T] = tuple[T, T]
        class Box[T]:
            """Hold one."""
            def show[
                U: int,
            ](self, other: U = 1) -> str:
                return f"{other["key"]}"
        def first[T](items: list[T]) -> T: ...
    '''
    page = pages_of(tmp_path, {"new.py": code})["new.md"]
    assert headings(page) == ["Box", "Box.show", "first"]
    for expected in [
        "| `Pair` | `tuple[T, T]` |",
        "class Box[T]\n",
        "def first[T](items: list[T]) -> T\n",
    ]:
        assert expected in page


def test_what_only_a_script_defines_is_left_out(tmp_path):
    code = """
        if WINDOWS:
            def f(): ...
        if __name__ == "__main__":
            def demo(): ...
    """
    assert headings(pages_of(tmp_path, {"a.py": code})["a.md"]) == ["f"]


def test_cycles_of_imports_and_bases_end(tmp_path):
    files = {
        "pkg/__init__.py": "from .a import *\nfrom .b import lost",
        "pkg/a.py": "from .b import *\nfrom .b import lost\nclass A(B): ...",
        "pkg/b.py": "from .a import *\nfrom .a import lost\nclass B(A): ...",
    }
    assert "Bases: [`B`](pkg.b.md#b)" in pages_of(tmp_path, files)["pkg.a.md"]


def test_typescript_follows_exports_out_of_internal_modules(tmp_path):
    files = {
        "package.json": '{"name": "kit"}',
        "src/index.ts": """
            export { Queue as Line, type Options } from "./internal/queue.js";
            export * from "./internal/make";
            export const VERSION: string = "1";
        """,
        "src/internal/queue.ts": """
            export interface Options {
              /** How many. */
              size?: number;
            }
            export class Queue<T> extends Base<T> {
              private items = [];
              push(item: T): void;
              push(item: T, first: boolean): void;
              push(item: T, first = false) {}
              private grow() {}
            }
            export function unused() {}
        """,
        "src/internal/make.ts": """
            export enum Mode { Fast = 1, Slow }
            export type Id = string | number;
            export const make = (size = 2) => size;
            /** @internal */
            export function secret() {}
        """,
    }
    pages = pages_of(tmp_path, files)
    assert set(pages) == {"index.md", "kit.md"}
    page = pages["kit.md"]
    assert headings(page) == ["Line", "Line.push", "Options", "Mode", "Id", "make"]
    for expected in [
        "\npush(item: T): void\npush(item: T, first: boolean): void\n```",
        "| `size` | `number` | How many. |",
        "| `Fast` | `1` |",
        "type Id = string | number",
        "const make = (size = 2) => …",
        '| `VERSION` | `string` | `"1"` |',
    ]:
        assert expected in page


def test_commonjs_exports_and_prototypes(tmp_path):
    files = {
        "main.js": """
            const { pad } = require("./_text");
            function Timer() {}
            Timer.prototype.start = function (delay) {};
            function helper() {}
            module.exports = { Timer, pad, stop() {} };
        """,
        "_text.js": "exports.pad = function (text) {};\nexports.trim = function () {};",
        "main.test.js": "function check() {}",
    }
    pages = pages_of(tmp_path, files)
    assert set(pages) == {"index.md", "main.md"}
    assert headings(pages["main.md"]) == ["Timer", "Timer.start", "stop", "pad"]


def test_java_has_a_page_per_package(tmp_path):
    files = {
        "src/a/b/package-info.java": "/** Holds shapes. */\npackage a.b;",
        "src/a/b/Shape.java": "package a.b;\npublic interface Shape {/** Its area. */int area();}",
        "src/a/b/Box.java": """
            package a.b;
            public class Box implements Shape {
                /** The most. */ public static final int MAX = 9;
                private int side;
                @Override public int area() { return 1; }
                private void grow(long by) {}
                /** Doubles it. */ public void grow() {}
                /** Adds to it. */ @Deprecated public void grow(int by) {}
            }
            class Helper {}
        """,
    }
    page = pages_of(tmp_path, files)["a.b.md"]
    assert headings(page) == ["Box", "Box.area", "Box.grow", "Shape", "Shape.area"]
    assert "long by" not in page
    for expected in [
        "Holds shapes.",
        "| `MAX` | `int` | `9` | The most. |",
        "public int area()\n```\n\nIts area. *(from [`Shape`](#shapearea))*",
        "public void grow()\n```\n\nDoubles it.",
        "public void grow(int by)\n```\n\n> **Deprecated**\n\nAdds to it.",
    ]:
        assert expected in page


def test_go_joins_methods_to_their_types_across_files(tmp_path):
    files = {
        "go.mod": "module host.test/me/ring\n",
        "ring.go": """
            // Package ring holds a [Ring].
            package ring

            const (
            \tSmall Size = iota // The least.
            \tLarge
            )

            type Ring struct {
            \tLen int // How many.
            \tnext int
            }
        """,
        "push.go": """
            package ring

            // Push adds one:
            //
            //\tr.Push(1)
            //
            // Deprecated: Use [Ring.Len] or [io.Writer].
            func (r *Ring) Push(v int) {}

            func (r *Ring) grow() {}
        """,
        "internal/x/x.go": "package x\n\nfunc X() {}\n",
        "ring_test.go": "package ring\n\nfunc Helper() {}\n",
    }
    pages = pages_of(tmp_path, files)
    assert set(pages) == {"index.md", "host.test.me.ring.md"}
    page = pages["host.test.me.ring.md"]
    assert headings(page) == ["Ring", "Ring.Push"]
    for expected in [
        "Package ring holds a [`Ring`](#ring).",
        "| `Large` | `Size` |",
        "| `Len` | `int` | How many. |",
        "```go\nr.Push(1)\n```",
        "> **Deprecated:** Use [`Ring.Len`](#ring) or `io.Writer`.",
    ]:
        assert expected in page


def test_rust_follows_pub_use_and_impls(tmp_path):
    files = {
        "Cargo.toml": '[package]\nname = "my-kit"',
        "src/lib.rs": """
            //! Has a [`Stack`].
            mod stack;
            mod ops;
            pub mod util { pub fn help() {} fn own() {} }
            pub use self::stack::{Stack, Kind as Sort};
        """,
        "src/stack.rs": """
            #[derive(Clone)]
            pub struct Stack { /** How many. */ pub len: u8, top: u8 }
            pub enum Kind { A, #[doc(hidden)] B }
            pub fn unused() {}
        """,
        "src/ops.rs": """
            use crate::Stack;
            impl Stack {
                #[deprecated(since = "1", note = "use pop")]
                pub fn push(&mut self) {}
                pub(crate) fn grow(&self) {}
            }
            impl Default for Stack { fn default() -> Self { todo!() } }
        """,
    }
    pages = pages_of(tmp_path, files)
    assert set(pages) == {"index.md", "my_kit.md", "my_kit.util.md"}
    page = pages["my_kit.md"]
    assert headings(page) == ["Stack", "Stack::push", "Sort"]
    assert "`B`" not in page
    for expected in [
        "Has a [`Stack`](#stack).",
        "Traits: `Clone`, `Default`",
        "| `len` | `u8` | How many. |",
        "> **Deprecated:** use pop",
    ]:
        assert expected in page


def test_ruby_and_php_have_a_page_per_file(tmp_path):
    files = {
        "lib/shop/cart.rb": """
            module Shop
              class Cart < Base
                MAX = 3
                # @return [Integer] the count
                attr_reader :size
                def self.open; end
                def open; end
                def open?; end
                private
                def sum; end
              end
            end
        """,
        "lib/shop/base.rb": "class Shop::Base\nend\n",
        "src/Cart.php": """<?php
            namespace Shop;
            use Shop\\Parts\\Base as Root;
            class Cart extends Root {
                public const MAX = 3;
                private $items;
                public function __construct(public int $size = 1) {}
                private function sum() {}
            }
        """,
        "src/Parts/Base.php": "<?php\nnamespace Shop\\Parts;\nclass Base {}",
    }
    pages = pages_of(tmp_path, files)
    ruby, php = pages["shop.cart.rb.md"], pages["Shop.Cart.md"]
    assert headings(ruby) == [
        "Shop::Cart",
        "Shop::Cart.open",
        "Shop::Cart#open",
        "Shop::Cart#open?",
    ]
    assert "Bases: [`Base`](shop.base.rb.md#shopbase)" in ruby
    assert "| `size` | `Integer` |  | the count |" in ruby
    assert headings(php) == ["Cart", "Cart::__construct"]
    assert "Bases: [`Root`](Shop.Parts.Base.md#base)" in php
    assert "| `$size` | `int` |" in php
    assert "items" not in php


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", 'API_KEY = env("KEY", "hunter22")\ndef f(password: str = "hunter22", n=1): ...'),
        ("a.py", 'class C:\n    """C."""\n    url = "pg://me:hunter22@db/x"'),
        ("a.ts", 'export const token = "hunter22";\nexport function f({ secret = "hunter22" }) {}'),
        ("A.java", 'public class A { public static final String PASSWORD = "hunter22"; }'),
        ("a.go", 'package a\n\nconst Token string = "hunter22"\n'),
        ("lib.rs", 'pub const SECRET: &\'static str = "hunter22";'),
        ("a.rb", 'TOKEN = "hunter22"\ndef f(password: "hunter22"); end'),
        ("a.rb", "TOKEN = :hunter22\nSECRET = %w[hunter22]\ndef f(password: :hunter22); end"),
        ("a.rb", "A = [:ghp_hunter22hunter22]\ndef f(a = :ghp_hunter22hunter22); end"),
        ("a.php", "<?php\nconst TOKEN = 'hunter22';\nfunction f($password = 'hunter22') {}"),
    ],
)
def test_a_credential_is_not_shown(tmp_path, name, code):
    text = "".join(pages_of(tmp_path, {name: code}).values())
    assert "hunter22" not in text
    assert "`...`" in text


def test_a_credential_is_not_shown_as_an_annotations_default(tmp_path):
    code = 'public @interface A { String password() default "hunter22"; int tries() default 3; }'
    text = "".join(pages_of(tmp_path, {"A.java": code}).values())
    assert "String password() default ...\n" in text
    assert "int tries() default 3\n" in text


@pytest.mark.parametrize(
    ("setting", "link"),
    [
        ("https://host.test/r/blob/main/", "https://host.test/r/blob/main/src/my%20app/a.py#L2"),
        ("https://host.test/{path}?line={line}", "https://host.test/src/my%20app/a.py?line=2"),
    ],
)
def test_source_links(tmp_path, setting, link):
    pages = pages_of(tmp_path, {"src/my app/a.py": "\ndef f(): ..."}, source_url=setting)
    assert f"*function* · [source]({link})" in pages["a.md"]


def test_line_endings_and_a_bom_change_nothing(tmp_path):
    code = 'def f(\n    a=1,\n):\n    """One.\n\n    :param a: Two.\n    """\n'
    clean = pages_of(tmp_path / "clean", {"a.py": code})
    assert pages_of(tmp_path / "odd", {"a.py": "\ufeff" + code.replace("\n", "\r\n")}) == clean
