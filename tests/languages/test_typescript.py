"""TypeScript: what it adds to JavaScript, and what its compiler makes of the docs."""

import pytest

from benchmarks.judges import judge
from sitdoc import pipeline
from sitdoc.docstrings.read import read_doc
from sitdoc.syntax.definition import Parameter, Skip
from tests.languages.ecmascript import (
    assert_replies_stay_prose,
    compiled,
    public,
    read,
    skips,
)
from tests.support import HOSTILE, StandIn, annotate, annotated, copy_case, definitions, view_edges

DOC = "/** Does the work. */\n"
EVERY_FORM = """\
declare function logged(...args: unknown[]): any;

export interface Source<out T> {
  read(size?: number): T;
}

export type Sink = {
  write(chunk: string): void;
};

export enum Level {
  Low,
}

@logged
export abstract class Store<in out T> {
  constructor(protected readonly items: T[]) {}

  @logged
  find(index: number): T {
    if (index < 0) throw new RangeError("negative");
    return this.items[index];
  }

  abstract flush(): Promise<void>;

  each = (visit: (item: T) => void): void => this.items.forEach(visit);
}

export namespace Text {
  export function* words(text: string): Generator<string> {
    yield* text.split(" ");
  }
}
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.ts"


@pytest.fixture(params=["a.ts", "a.tsx"])
def edges(tmp_path, request):
    return lambda view, *lines: view_edges(tmp_path / request.param, "\n".join(lines) + "\n", view)


def test_syntax_holds_the_types(edges):
    assert edges("syntax", "function f(a: A)", ": B") == {
        ("function@1", "f@1"),
        ("function@1", "(@1"),
        ("function@1", ":@2"),
        ("(@1", "a@1"),
        ("(@1", ")@1"),
        ("a@1", ":@1"),
        (":@1", "A@1"),
        (":@2", "B@2"),
    }


def test_flow_enters_an_arrow_function(edges):
    assert edges("flow", "export const f = (a: A) => {", "while (a) g()", "return a", "}") == {
        ("export const f =@1", "(a: A) =>@1"),
        ("(a: A) =>@1", "while (a)@2"),
        ("while (a)@2", "g()@2"),
        ("g()@2", "while (a)@2"),
        ("while (a)@2", "return a@3"),
    }


def test_data_keeps_a_function_types_parameters_apart(edges):
    code = ["function f(a: A,", "g: (a: A) => void,", "b: typeof a =", "a) {", "g(b as B)", "}"]
    assert edges("data", *code) == {("a@1", "a@3"), ("a@1", "a@4"), ("g@2", "g@5"), ("b@3", "b@5")}


def test_names_kinds_and_owners(path):
    store = "abstract class Store<in out T>"
    assert {name: (each.kind, each.owner) for name, each in read(path, EVERY_FORM).items()} == {
        **dict.fromkeys(["Source", "Sink", "Level", "Store"], ("type", "")),
        **dict.fromkeys(["Store.find", "Store.flush", "Store.each"], ("method", store)),
        "logged": ("function", ""),
        "Source.read": ("method", "interface Source<out T>"),
        "Sink.write": ("method", "type Sink ="),
        "Store.constructor": ("constructor", store),
        "Text.words": ("function", "namespace Text"),
    }


def test_parameters(path):
    code = "function f(this: T, { a }: A, b?: B, c = 1, ...d: D[]) {}"
    signature = read(path, code)["f"].signature
    assert signature.takes_more
    assert signature.parameters == (
        Parameter("b", type="B", optional=True),
        Parameter("c", optional=True),
        Parameter("d", "...", "D[]"),
    )


@pytest.mark.parametrize(
    ("code", "returns"),
    [
        ("declare function f(): number", True),
        ("declare function f(a: unknown): a is string", True),
        ("declare function f(a: unknown): asserts a", False),
        ("async function f(): Promise<void> { return g() }", False),
        ("const f = (): void => g()", False),
        ("function f(): never { throw a }", False),
    ],
)
def test_returns(path, code, returns):
    assert read(path, code)["f"].signature.returns is returns


def test_the_doc_repeats_no_types(path):
    code = "function f(a?: A): B {\n  if (!a) throw new Missing();\n  return a.b;\n}\n"
    assert annotated(path, code, "Text.").removesuffix(code).splitlines()[3:-1] == [
        " * @param a - Text.",
        " * @returns Text.",
        " * @throws {@link Missing} Text.",
    ]
    entries = read_doc(definitions(path)["f"].doc, "typescript").entries
    assert [entry.field.name for entry in entries] == ["a", "", "Missing"]


def test_public(path):
    code = """
        export class A { a() {} protected b() {} private c() {} #d() {} private e = () => {} }
        interface Hidden { f(): void }
        type Listed = string
        export type { Listed }
        export namespace N { export function g() {} function h() {} }
        export declare namespace D { function i(): void }
        declare global { interface Window {} }
        export const handler = (() => {}) satisfies Handler
    """
    expected = {"A", "A.a", "A.b", "Listed", "N.g", "D.i", "global.Window", "handler"}
    assert public(path, code) == expected


def test_skips(path):
    code = """
        function a(x: string): void
        function a(x: number): void
        function a(x: unknown) {}
        function b(x: string): void
        /** Does it. */
        function b(x: unknown) {}
        interface Runs<T> {
          run(): T
        }
        class C extends Elsewhere implements Runs<void> {
          run() {}
          override stop() {}
          // sitdoc: skip
          @logged
          marked() {}
        }
    """
    assert skips(path, code) == {
        **dict.fromkeys(["a#2", "a#3", "b#1", "b#2"], Skip.OVERLOAD),
        **dict.fromkeys(["C.run", "C.stop"], Skip.OVERRIDE),
        "C.marked": Skip.MARKED,
    }


def test_docs_that_a_framework_would_publish_are_skipped(path):
    code = """
        import { Get, Route } from "tsoa"
        @Route("hives")
        export class Hives {
          @Get()
          list() {}
          helper() {}
        }
    """
    assert skips(path, code) == {"Hives": Skip.ROUTE, "Hives.list": Skip.ROUTE}


@pytest.mark.parametrize(
    "lacking",
    [
        "interface A<in T, out U, in out V> {}",
        "interface A {\n  <T>(a: T): B<T>\n  // remark\n  <T>(a: T, b: T): T\n}",
        "type A = `a \\`b\\` ${C}`",
    ],
)
def test_valid_code_that_the_grammar_lacks_is_read(path, lacking):
    function = "function f() {}\n"
    written = annotated(path, f"{lacking}\n{function}", "Does the work.")
    assert written == f"{DOC}{lacking}\n{DOC}{function}"
    assert pipeline.parse(path).unparsed_lines == ()


def test_what_lies_clear_of_an_error_is_documented(path):
    before, unread, after = "function a() {}\n", "function b() { x = ; }\n", "function c() {}\n"
    written = annotated(path, before + unread + after)
    assert written == DOC + before + unread + DOC + after
    assert annotated(path, written) == written
    assert skips(path, written) == {"b": Skip.UNPARSED}


def test_the_compiler_finds_each_doc_of_the_cases(tmp_path):
    names = ["decorators.ts", "overloads.ts", "widget.tsx"]
    paths = [copy_case(f"typescript/{name}", tmp_path) for name in names]
    before = compiled(paths)
    annotate(*paths, model=StandIn("Draws a badge; not @internal."))

    for old, new in zip(before, compiled(paths), strict=True):
        assert (new["complaints"], new["emitted"]) == (old["complaints"], old["emitted"])
    lacking = [
        [name for name, _, has_doc in verdict["definitions"] if not has_doc]
        for verdict in judge(paths)
    ]
    assert lacking == [["close"], ["flip", "flip", "pad"], []]
    decorators, _, widget = (path.read_text() for path in paths)
    assert "   */\n  @Guard()\n  @Route({\n" in decorators
    assert widget.startswith("/** @jsxImportSource preact */\n/**\n")
    assert " */\n// @ts-expect-error the default is wrong on purpose\nexport" in widget
    assert "@internal" not in widget


@pytest.mark.parametrize("suffix", [".ts", ".tsx"])
def test_no_reply_means_anything_to_the_compiler(tmp_path, suffix):
    assert_replies_stay_prose(tmp_path, suffix, EVERY_FORM, [*HOSTILE, "{number} of items"])
