"""Rust, judged by rustc's parser, rustdoc and rustfmt. An edge's end is `text@line`."""

import re
import subprocess

import pytest

from benchmarks.judges import judge
from sitdoc.languages.rust import RUST
from sitdoc.syntax.definition import Kind, Parameter, Skip
from tests.languages.judging import assert_only_docs_were_added
from tests.support import HOSTILE, StandIn, annotate, annotated, copy_case, definitions, view_edges

FORMS = """\
//! A crate.
#![allow(dead_code)]

// A plain comment.
#[derive(Debug)]
pub struct Stack<'a, T, const N: usize>(&'a [T; N]);
struct Secret;
pub enum Mode {}
pub type Pair = (u8, u8);

pub trait Shape {
    type Unit;
    fn area(&self) -> f64;
}

impl<'a, T, const N: usize> Stack<'a, T, N> {
    pub fn get<K>(&self, mut at: usize, (_, _): Pair, _: K) -> &T {
        fn local() {}
        at %= N;
        &self.0[at]
    }
    pub(crate) fn inner() -> ! {
        panic!()
    }
}

impl Secret {
    pub fn open() {}
}

impl Shape for Mode {
    type Unit = u8;
    fn area(&self) -> f64 {
        0.0
    }
}

mod closed {
    pub fn shut() {}
}

mod shown {
    pub fn through() {}
}
pub use shown::*;

extern "C" {
    pub fn abs(n: i32) -> i32;
}

// sitdoc: skip
#[inline]
fn marked() {}
"""


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def rustdoc(path, *options):
    return run("rustdoc", "--edition=2021", path.name, *options, cwd=path.parent)


@pytest.fixture
def read(tmp_path):
    def read(code):
        (tmp_path / "a.rs").write_text(code)
        return definitions(tmp_path / "a.rs")

    return read


@pytest.fixture
def edges(tmp_path):
    return lambda view, *lines: view_edges(tmp_path / "a.rs", "\n".join(lines) + "\n", view)


def test_syntax_joins_each_node_to_its_parent(edges):
    assert edges("syntax", "fn f() {", "a + 1", "}") == {
        ("fn@1", "f@1"),
        ("fn@1", "(@1"),
        ("fn@1", "{@1"),
        ("(@1", ")@1"),
        ("{@1", "+@2"),
        ("{@1", "}@3"),
        ("+@2", "a@2"),
        ("+@2", "1@2"),
    }


def test_flow_follows_branches_and_exits(edges):
    code = ["fn f() {", "let A = a else {", "return;", "};", "if b {", "x();", "} else if c {"]
    assert edges("flow", *code, "panic!();", "}", "z()", "}") == {
        ("fn f()@1", "let A = a else@2"),
        ("let A = a else@2", "return@3"),
        ("let A = a else@2", "if b@5"),
        ("if b@5", "x();@6"),
        ("if b@5", "if c@7"),
        ("if c@7", "panic!()@8"),
        ("if c@7", "z()@10"),
        ("x();@6", "z()@10"),
    }


def test_flow_follows_a_match_in_a_loop(edges):
    arms = ["A => continue,", "B => break,", "_ => x(),"]
    assert edges("flow", "fn f() {", "for i in a {", "match i {", *arms, "}}", "z()}") == {
        ("fn f()@1", "for i in a@2"),
        ("for i in a@2", "match i {@3"),
        ("match i {@3", "A =>@4"),
        ("A =>@4", "continue@4"),
        ("continue@4", "for i in a@2"),
        ("match i {@3", "B =>@5"),
        ("B =>@5", "break@5"),
        ("break@5", "z()@8"),
        ("match i {@3", "_ => x(),@6"),
        ("_ => x(),@6", "for i in a@2"),
        ("for i in a@2", "z()@8"),
    }


def test_data_follows_shadowing_patterns_and_macros(edges):
    code = ["fn f(&self, a: u8) {", "let Some(a) = a;", "if let P { x } = a {", "m!(x, self.a);"]
    assert edges("data", *code, "} else {", "g(x, |a|", "a)", "}}") == {
        ("a@1", "a@2"),
        ("a@2", "a@3"),
        ("x@3", "x@4"),
        ("self@1", "self@4"),
        ("a@6", "a@7"),
    }


def test_public_means_reachable_from_outside_the_crate(read):
    assert {name for name, each in read(FORMS).items() if not each.public} == {
        "Secret",
        "Secret.open",
        "Stack.get.local",
        "Stack.inner",
        "closed.shut",
        "marked",
    }


def test_signatures(read):
    found = read(FORMS)
    get = found["Stack.get"]
    assert (get.kind, get.owner) == (Kind.METHOD, "impl<'a, T, const N: usize> Stack<'a, T, N>")
    assert get.signature.parameters == (Parameter("at", type="usize"),)
    assert (get.signature.return_type, get.signature.takes_more) == ("&T", True)
    assert not found["Stack.inner"].signature.returns
    assert found["Stack"].signature.type_parameters == ("T", "N")


def test_trait_impls_and_marked_definitions_are_skipped(read):
    assert {name: each.skip for name, each in read(FORMS).items() if each.skip} == {
        "Mode.Unit": Skip.OVERRIDE,
        "Mode.area": Skip.OVERRIDE,
        "marked": Skip.MARKED,
    }


@pytest.mark.parametrize(
    ("code", "skip"),
    [
        ("#[tokio::test(flavor = 1)]\nfn f() {}", Skip.TEST),
        ("#[cfg(test)]\nmod m {\nfn f() {}\n}", Skip.TEST),
        ('#![cfg(all(feature = "a", test))]\nfn f() {}', Skip.TEST),
        ("#[cfg(not(test))]\nfn f() {}", None),
        ("#[cfg(any(unix, test))]\nfn f() {}", None),
        ('#[cfg_attr(all(unix, test), derive(Debug))]\n#[a = "test"]\nstruct S;', None),
        ("#[doc(hidden)]\nstruct S;\nimpl S {\nfn f() {}\n}", Skip.HIDDEN),
        ("mod m {\n#![doc(hidden)]\nfn f() {}\n}", Skip.HIDDEN),
        ("#[derive(\nDebug, // for logs\nclap::Parser,\n)]\nstruct S;", Skip.COMMAND),
        ('#![cfg_attr(feature = "bench", feature(test))]\nstruct S;', None),
        ('#[cfg_attr(feature = "a", derive(schemars::JsonSchema))]\nenum E {}', Skip.SCHEMA),
        ("#[Object]\nimpl Query {\nasync fn f() {}\n}", Skip.SCHEMA),
        ('#[utoipa::path(get, path = "/")]\nfn f() {}', Skip.ROUTE),
        ("#[tool]\nfn f() {}", Skip.TOOL),
        ("#[pymethods]\nimpl S {\nfn f() {}\n}", Skip.INTROSPECTED),
        ("use displaydoc::Display;\n#[derive(Display)]\nstruct S;", Skip.INTROSPECTED),
        ("use derive_more::Display;\n#[derive(Display)]\nstruct S;", None),
        ("/*! The crate. */ fn f() {}", Skip.CROWDED),
    ],
)
def test_a_doc_that_is_behaviour_is_skipped(read, code, skip):
    assert {each.skip for each in read(code + "\n").values()} == {skip}


@pytest.mark.parametrize(
    ("above", "text"),
    [
        ('/// One.\n#[inline]\n#[doc = "Two."]\n\n// plain\n/// Three.', "One.\nTwo.\nThree."),
        ('#[cfg_attr(unix, doc = "One.")]', "One."),
        ('#[doc = include_str!("a.md")]', 'include_str!("a.md")'),
        ("const A: u8 = 1; /// One.", "One."),
        ("/***/ /**/ /*** plain */", None),
    ],
)
def test_every_spelling_of_a_doc_is_read(read, above, text):
    doc = read(f"{above}\nfn f() {{}}\n")["f"].doc
    assert (doc and doc.text) == text


def test_every_form_gets_a_doc_that_rustdoc_finds_and_rustfmt_leaves(tmp_path):
    path = tmp_path / "a.rs"
    path.write_text(FORMS)
    before = judge([path])
    annotate(path)

    (after,) = assert_only_docs_were_added(before)
    bare = [name for name, _, has_doc in after["definitions"] if not has_doc]
    assert bare == ["Unit", "area", "marked"]
    assert re.search(r"// A plain comment.\n/// .*\n#\[derive", path.read_text())
    rustdoc(path, "-Dwarnings", "-Dmissing_docs")
    run("rustfmt", "--edition=2021", "--check", path.name, cwd=tmp_path)


def test_a_doc_goes_above_attributes_and_below_an_inner_doc(tmp_path):
    path = copy_case("rust/attributes.rs", tmp_path)
    annotate(path)
    assert "module.\n/// Does the work.\npub fn first" in path.read_text()
    assert "/// Does the work.\n#[inline]\n#[cfg_attr(" in path.read_text()
    rustdoc(path, "-Dmissing_docs")


def test_a_doc_goes_after_the_bom_and_never_on_a_module(tmp_path):
    path = copy_case("rust/crlf_unicode.rs", tmp_path)
    annotate(path, model=StandIn("First \u202epart.\rSecond part."))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf/// First part.\r\npub fn r#type")
    assert b"*/\r\npub mod inner { pub fn crowded" in path.read_bytes()
    rustdoc(path, "-Dwarnings")


@pytest.mark.parametrize(
    ("prose", "escaped"),
    [
        ("Reads items[0] of a Vec<u32>.", "Reads `items[0]` of a `Vec<u32>`."),
        ("Builds a Map<K, V> (see from_iter).", "Builds a `Map<K, V>` (see `from_iter`)."),
        ("Keeps `a[0] + 1` if a < b.", "Keeps `a[0] + 1` if a < b."),
        ("Reads ``a`` and `b`[0].", "Reads `a` and `b[0]`."),
        ("1. Reads it.", "`1`. Reads it."),
    ],
)
def test_code_in_prose_is_put_in_backticks(prose, escaped):
    assert RUST.escape(prose) == escaped


def test_hostile_summaries_raise_no_warning_and_add_no_doctest(tmp_path):
    code = "pub fn f() {}\n"
    modules = (annotated(tmp_path / "a.rs", code, reply) for reply in HOSTILE)
    path = tmp_path / "all.rs"

    def save(bodies):
        path.write_text("".join(f"pub mod m{n} {{\n{body}}}\n" for n, body in enumerate(bodies)))

    save([code] * len(HOSTILE))
    before = judge([path])
    save(modules)

    (after,) = assert_only_docs_were_added(before)
    assert [has_doc for _, _, has_doc in after["definitions"]] == [True] * len(HOSTILE)
    rustdoc(path, "-Dwarnings", "-Drustdoc::invalid_html_tags")
    assert "running 0 tests" in rustdoc(path, "--test")
