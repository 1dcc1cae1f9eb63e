"""JavaScript: its views, its definitions, and what TypeScript's compiler makes of its docs."""

import subprocess

import pytest

from benchmarks.judges import judge
from sitdoc.languages.javascript.comments import escape
from sitdoc.syntax.definition import Skip
from tests.languages.ecmascript import (
    assert_replies_stay_prose,
    compiled,
    public,
    read,
    skips,
)
from tests.support import HOSTILE, StandIn, annotate, annotated, copy_case, view_edges

DOC = "/** Does the work. */\n"
EVERY_FORM = """\
#!/usr/bin/env node
export function greet(name, greeting = "hello", ...rest) {
  if (!name) throw new TypeError("no name");
  return [greeting, name, ...rest];
}

export const twice = (n) => n * 2,
  half = function (n) {
    return n / 2;
  };

function pad(text, width) {
  return text.padStart(width);
}
pad("a");

export function* count({ from }, [to], step) {
  yield from + to + step;
}

export class Queue {
  constructor(items) {
    this.items = items;
  }

  get size() {
    return this.items.length;
  }

  static of = (item) => new Queue([item]);

  #drop() {}
}

function Stack() {}
Stack.prototype.push = function (item) {
  return item;
};

export default {
  open(path) {
    return path;
  },
  "close-all": async () => {},
};
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.jsx"


@pytest.fixture
def edges(path):
    return lambda view, *lines: view_edges(path, "\n".join(lines) + "\n", view)


def test_syntax_joins_each_node_to_its_parent(edges):
    assert edges("syntax", "function f(a) {", "  return a + 1", "}") == {
        ("function@1", "f@1"),
        ("function@1", "(@1"),
        ("function@1", "{@1"),
        ("(@1", "a@1"),
        ("(@1", ")@1"),
        ("{@1", "return@2"),
        ("{@1", "}@3"),
        ("return@2", "+@2"),
        ("+@2", "a@2"),
        ("+@2", "1@2"),
    }


def test_flow_follows_branches_with_and_without_braces(edges):
    code = ["function f() {", "if (a)", "return 1", "else if (b) {", "x()", "} else {", "y()", "}"]
    assert edges("flow", *code, "z()", "}") == {
        ("function f()@1", "if (a)@2"),
        ("if (a)@2", "return 1@3"),
        ("if (a)@2", "if (b)@4"),
        ("if (b)@4", "x()@5"),
        ("if (b)@4", "y()@7"),
        ("x()@5", "z()@9"),
        ("y()@7", "z()@9"),
    }


def test_flow_follows_loops(edges):
    code = ["function f() {", "for (i of s) {", "if (i) continue", "if (j) break", "x()", "}"]
    assert edges("flow", *code, "z()", "}") == {
        ("function f()@1", "for (i of s)@2"),
        ("for (i of s)@2", "if (i)@3"),
        ("if (i)@3", "continue@3"),
        ("continue@3", "for (i of s)@2"),
        ("if (i)@3", "if (j)@4"),
        ("if (j)@4", "break@4"),
        ("break@4", "z()@7"),
        ("if (j)@4", "x()@5"),
        ("x()@5", "for (i of s)@2"),
        ("for (i of s)@2", "z()@7"),
    }


def test_flow_falls_through_cases(edges):
    code = ["function f() {", "switch (a) {", "case 1: b()", "case 2: c(); break"]
    assert edges("flow", *code, "default: d(); throw e", "}", "z()", "}") == {
        ("function f()@1", "switch (a) {@2"),
        ("switch (a) {@2", "case 1:@3"),
        ("switch (a) {@2", "case 2:@4"),
        ("switch (a) {@2", "default:@5"),
        ("case 1:@3", "b()@3"),
        ("b()@3", "case 2:@4"),
        ("case 2:@4", "c();@4"),
        ("c();@4", "break@4"),
        ("break@4", "z()@7"),
        ("default:@5", "d();@5"),
        ("d();@5", "throw e@5"),
    }


def test_flow_follows_try(edges):
    code = ["function f() {", "try { a() }", "catch (e) { b() }", "finally { c() }", "z()", "}"]
    assert edges("flow", *code) == {
        ("function f()@1", "try@2"),
        ("try@2", "a()@2"),
        ("a()@2", "catch (e)@3"),
        ("catch (e)@3", "b()@3"),
        ("a()@2", "c()@4"),
        ("b()@3", "c()@4"),
        ("c()@4", "z()@5"),
    }


def test_data_follows_patterns_and_shorthands_but_not_properties(edges):
    code = ["function f({ a, k: b },", "c = a) {", "o.a = b", "c += 1", "return { c, a: 1 }", "}"]
    assert edges("data", *code) == {
        ("a@1", "a@2"),
        ("b@1", "b@3"),
        ("c@2", "c@4"),
        ("c@2", "c@5"),
        ("c@4", "c@5"),
    }


def test_data_keeps_let_in_its_block_and_var_in_its_function(edges):
    code = ["function f(x) {", "{ let x", "g(x) }", "{ var y }", "g(x => 0, y)", "return x", "}"]
    assert edges("data", *code) == {("x@2", "x@3"), ("y@4", "y@5"), ("x@1", "x@6")}


def test_data_joins_components_but_not_html_tags(edges):
    code = ["const f = (Row, b) =>", "<Row>", "<b>", "{b}", "</b></Row>"]
    assert edges("data", *code) == {("Row@1", "Row@2"), ("b@1", "b@4")}


def test_names_and_kinds(path):
    assert {name: each.kind for name, each in read(path, EVERY_FORM).items()} == {
        **dict.fromkeys(["greet", "twice", "half", "pad", "count", "Stack"], "function"),
        **dict.fromkeys(["Queue.of", "Queue.#drop", "Stack.push", "open", "close-all"], "method"),
        "Queue": "type",
        "Queue.constructor": "constructor",
        "Queue.size": "property",
    }


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("", {"a", "B", "B.m", "B.p"}),
        ("export {}", set()),
        ("export { a as z }", {"a"}),
        ("export { a } from 'other'", set()),
        ("export default connect(state)(B)", {"B", "B.m", "B.p"}),
        ("export const api = { a }, made = make(B)", {"a"}),
        ("export const View = memo(() => null)", {"View"}),
        ("module.exports = { z: a, own() {} }", {"a", "own"}),
        ("exports.B = B; exports.c = () => {}", {"B", "B.m", "B.p", "c"}),
        ("module.exports = function main() {}", {"main"}),
        ("var app = module.exports = {}; app.run = function () {}", {"app.run"}),
        ("Object.assign(a.prototype, { n() {} }); module.exports = a", {"a", "a.n"}),
    ],
)
def test_public_is_what_the_module_exports(path, ending, expected):
    code = """
        function a() { function inner() {} }
        function _b() {}
        class B { m() {} #n() {} _o() {} }
        B.prototype.p = function () {}
        register({ callback() {} })
    """
    assert public(path, code + ending) == expected


def test_the_doc_lists_what_the_code_proves(path):
    code = """\
function f(a, b = 1, c, d, e = 2, ...rest) {
  try { throw new Caught() } catch {}
  if (d === undefined) throw new RangeError()
  if (a) throw new kind()
  return c
}
"""
    assert annotated(path, code, "Text.").removesuffix(code).splitlines()[3:-1] == [
        " * @param a - Text.",
        " * @param b - Text.",
        " * @param c - Text.",
        " * @param [d] - Text.",
        " * @param [e] - Text.",
        " * @param rest - Text.",
        " * @returns Text.",
        " * @throws {RangeError} Text.",
    ]


@pytest.mark.parametrize(
    ("code", "names", "takes_more"),
    [
        ("function f({ a }, [b] = [], c) {}", ["c"], True),
        ("function f(a) { return arguments.length }", ["a"], True),
        ("const f = a => a.arguments", ["a"], False),
        ("const f = forwardRef((props, ref) => null)", [], True),
    ],
)
def test_no_parameter_is_invented(path, code, names, takes_more):
    signature = read(path, code)["f"].signature
    assert ([each.name for each in signature.parameters], signature.takes_more) == (
        names,
        takes_more,
    )


@pytest.mark.parametrize(
    ("code", "returns"),
    [
        ("const f = () => 1", True),
        ("const f = () => void g()", False),
        ("function f() { if (a) return; return undefined }", False),
        ("function f() { g(() => { return 1 }) }", False),
        ("function* f() { return 1 }", False),
    ],
)
def test_returns(path, code, returns):
    assert read(path, code)["f"].signature.returns is returns


def test_skips(path):
    code = """
        class A {
          get x() {}
          set x(value) {}
          set y(value) {}
          run() {}
        }
        class B extends A {}
        class C extends B {
          run() {}
          static run() {}
        }
        // sitdoc: skip
        const marked = () => {}
        function trailed() {} // sitdoc: skip
        const o = { // eslint-disable-next-line
          tight() {},
        }
    """
    assert skips(path, code) == {
        "A.x#2": Skip.SETTER,
        "C.run#1": Skip.OVERRIDE,
        "marked": Skip.MARKED,
        "trailed": Skip.MARKED,
        "o.tight": Skip.CROWDED,
    }
    assert skips(path.with_name("a.test.js"), "function f() {}") == {"f": Skip.TEST}
    assert skips(path, "// sitdoc: skip-file\nfunction f() {}") == {"f": Skip.MARKED}


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("#!/usr/bin/env node\n", ""),
        ("// @flow\n", ""),
        ("/** @jest-environment jsdom */\n", ""),
        ("/** About this file. */\n\n", ""),
        ("g();\n/** @license MIT */\n\n", ""),
        ("/** @import { A } from 'a' */\n", ""),
        ("/** @callback Done\n * @param {Error} error */\n", ""),
        ("// A remark.\n", "// biome-ignore lint: why\n/* c8 ignore next */\n"),
        ("", "// @ts-ignore\n// because of this\n\n"),
        ("", "/* @__NO_SIDE_EFFECTS__ */\n"),
    ],
)
def test_the_doc_goes_below_headers_and_above_directives(path, above, below):
    function = "export async function f() {}\n"
    assert annotated(path, above + below + function) == above + DOC + below + function


@pytest.mark.parametrize(
    "code",
    [
        "/** Gives a day.\n * @format date */\nfunction f() {}\n",
        "/** Sorts.\n * @copyright The authors */\nfunction f() {}\n",
        "/** Inlines each @import rule. */\nfunction f() {}\n",
        "const f =\n  /** Sorts. */\n  function () {};\n",
    ],
)
def test_a_definition_gets_no_second_doc(path, code):
    code = f"import 'a';\n{code}"
    assert annotated(path, code) == code


@pytest.mark.parametrize("name", ["a.js", "a.ts"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_export_may_have_a_line_to_itself(tmp_path, name, newline):
    code = "/** Sorts. */\nexport\nfunction f() {}\n%sexport\nfunction g() {}\n"
    before, after = ((code % doc).replace("\n", newline) for doc in ("", DOC))
    assert annotated(tmp_path / name, before, all=False) == after


def test_a_doc_that_also_declares_a_type_is_kept(path):
    code = "/**\n * @typedef {string} T\n * @extends {Base<T>}\n */\nclass A extends Base {}\n"
    assert annotated(path, code) == code


def test_directives_still_touch_their_functions(tmp_path):
    path = copy_case("javascript/directives.js", tmp_path)
    annotate(path)
    text = path.read_text()
    assert text.startswith("/**\n * @file Small sums.")
    assert " */\n// eslint-disable-next-line no-unused-vars\nfunction linted" in text
    assert DOC + "/* istanbul ignore next */\nfunction uncovered" in text
    assert " */\n// prettier-ignore\nfunction aligned" in text
    assert all(has_doc for *_, has_doc in judge([path])[0]["definitions"])


def test_a_returned_function_is_still_returned(tmp_path):
    path = copy_case("javascript/asi.js", tmp_path)
    annotate(path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf/**\r\n")
    assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")
    script = "require('./asi.js').slice(0, 4).join()"
    assert subprocess.check_output(["node", "-p", script], cwd=tmp_path) == b"2,4,2,0\n"


def test_a_checked_file_gets_no_new_complaint(tmp_path):
    path = copy_case("javascript/checkjs.js", tmp_path)
    annotate(path, model=StandIn("Lists src/**/*.js files.\n@type {number}\n@jsx h"))
    (output,) = compiled([path])
    assert output["complaints"] == []
    assert [doc["tags"] for doc in output["docs"]][1:] == [[], ["returns"]]


@pytest.mark.parametrize("option", ["checkJs", "allowJs"])
def test_callers_in_a_checked_project_may_still_leave_arguments_out(tmp_path, option):
    options = f'{{"outDir": "./dist", "{option}": true}}'
    (tmp_path / "tsconfig.json").write_text(f'{{"compilerOptions": {options}}}')
    (tmp_path / "src").mkdir()
    library, caller = tmp_path / "src" / "library.js", tmp_path / "caller.ts"
    caller.write_text('import { join } from "./src/library.js";\njoin([]);\n')
    code = "export function join(items, glue) {\n  return items.join(glue);\n}\n"
    assert annotated(library, code) == DOC + code
    assert [output["complaints"] for output in compiled([library, caller])] == [[], []]


def test_no_reply_means_anything_to_the_compiler(tmp_path):
    assert_replies_stay_prose(tmp_path, ".js", EVERY_FORM, [*HOSTILE, "{number} of items"])


@pytest.mark.parametrize(
    ("prose", "escaped"),
    [
        ("Lists src/**/*.js files.", "Lists src/**\\/*.js files."),
        ("Is not @internal or #__PURE__.", "Is not &#64;internal or &#35;__PURE__."),
        ("eslint-disable no-undef", "`eslint-disable` no-undef"),
        ("global leak", "`global` leak"),
        ("istanbul ignore next", "`istanbul` ignore next"),
        ("Adds a biome-ignore note.", "Adds a `biome-ignore` note."),
        ("Reads the global #id from {a, b}.", "Reads the global #id from {a, b}."),
    ],
)
def test_escaping_leaves_prose_readable(prose, escaped):
    assert escape(prose) == escaped


def test_the_judge_notices_damage(tmp_path):
    codes = ["return /* */ 1", "return 1", "return /*\n*/ 1", "return ("]
    paths = [tmp_path / f"{index}.js" for index in range(len(codes))]
    for path, code in zip(paths, codes, strict=True):
        path.write_text(f"function f() {{ {code} }}")
    commented, plain, split, broken = judge(paths)
    assert commented["code"] == plain["code"] != split["code"]
    assert (plain["valid"], broken["valid"]) == (True, False)
    assert plain["definitions"] == [["f", 1, False]]
