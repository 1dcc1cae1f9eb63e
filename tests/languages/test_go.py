"""Go, judged by gofmt, `go vet`, `go doc` and go/parser. An edge's end is `text@line`."""

import subprocess

import pytest

from benchmarks.judges import judge
from sitdoc.syntax.definition import Kind, Parameter, Skip
from tests.languages.judging import assert_only_docs_were_added
from tests.support import HOSTILE, StandIn, annotate, annotated, copy_case, definitions, view_edges

FORMS = """\
package a

import "io"

type Stack[K comparable, V any] struct{ items []V }
type hidden int

type (
	Size  int
	Alias = Size

	Reader interface {
		io.Closer
		Peek(n int) ([]byte, error)
		//nolint:all
		Skip(int)
		Name() string // beside it
		reset()
	}
)

func (s *Stack[K, V]) Push(_ K, a, b V, rest ...V) {
	type Local struct{}
	s.items = append(s.items, a, b)
}
func (hidden) Exported() {}

func (s Size) Len() int      { return 0 }
func (s Size) Swap(i, j int) {}

func nolint() {}

// sitdoc: skip
func Marked() {}

func Beside() {} // sitdoc: skip
"""


def go(*command, cwd):
    (cwd / "go.mod").write_text("module example.invalid/a\n\ngo 1.19\n")
    run = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout


@pytest.fixture
def read(tmp_path):
    def read(code, name="a.go"):
        (tmp_path / name).write_text(code)
        return definitions(tmp_path / name)

    return read


@pytest.fixture
def edges(tmp_path):
    return lambda view, *lines: view_edges(tmp_path / "a.go", "\n".join(lines) + "\n", view)


def test_syntax_joins_each_node_to_its_parent(edges):
    assert edges("syntax", "func f() {", "return a + 1", "}") == {
        ("func@1", "f@1"),
        ("func@1", "(@1"),
        ("func@1", "{@1"),
        ("(@1", ")@1"),
        ("{@1", "return@2"),
        ("{@1", "}@3"),
        ("return@2", "+@2"),
        ("+@2", "a@2"),
        ("+@2", "1@2"),
    }


def test_flow_follows_branches_and_exits(edges):
    code = ["func f() {", "if a {", "return", "} else if b {", "panic(1)", "} else {", "x()", "}"]
    assert edges("flow", *code, "z()", "}") == {
        ("func f()@1", "if a@2"),
        ("if a@2", "return@3"),
        ("if a@2", "if b@4"),
        ("if b@4", "panic(1)@5"),
        ("if b@4", "x()@7"),
        ("x()@7", "z()@9"),
    }


def test_flow_follows_a_switch_in_a_loop(edges):
    cases = ["case 1:", "fallthrough", "case 2:", "break", "default:", "continue"]
    assert edges("flow", "func f() {", "for a {", "switch i {", *cases, "}", "x()}", "z()}") == {
        ("func f()@1", "for a@2"),
        ("for a@2", "switch i {@3"),
        ("switch i {@3", "case 1:@4"),
        ("case 1:@4", "fallthrough@5"),
        ("fallthrough@5", "case 2:@6"),
        ("switch i {@3", "case 2:@6"),
        ("case 2:@6", "break@7"),
        ("break@7", "x()@11"),
        ("switch i {@3", "continue@9"),
        ("continue@9", "for a@2"),
        ("x()@11", "for a@2"),
        ("for a@2", "z()@12"),
    }


def test_data_respects_blocks_and_leaves_out_fields(edges):
    code = ["func f(a, n int) {", "for _, i := range a {", "a := T{i: a}", "g(a.n, i)", "}"]
    assert edges("data", *code, "n++", "g(a, i)", "}") == {
        ("a@1", "a@2"),
        ("a@1", "a@3"),
        ("a@3", "a@4"),
        ("i@2", "i@4"),
        ("n@1", "n@6"),
        ("a@1", "a@7"),
    }


def test_public_means_exported_from_an_exported_type(read):
    found = read(FORMS)
    private = {name for name, each in found.items() if not each.public}
    assert private == {"hidden", "hidden.Exported", "Reader.reset", "Stack.Push.Local", "nolint"}
    assert not read("package a\n\nfunc Helper() {}\n", "a_test.go")["Helper"].public


def test_signatures(read):
    found = read(FORMS)
    push, peek = found["Stack.Push"], found["Reader.Peek"]
    assert (push.kind, push.owner, push.signature.returns) == (Kind.METHOD, "type Stack", False)
    assert push.signature.parameters == (
        Parameter("a", type="V"),
        Parameter("b", type="V"),
        Parameter("rest", "...", "V"),
    )
    assert (peek.owner, peek.signature.return_type) == ("type Reader interface", "([]byte, error)")
    assert found["Stack"].signature.type_parameters == ("K", "V")


def test_skips(read):
    assert {name: each.skip for name, each in read(FORMS).items() if each.skip} == {
        "Alias": Skip.ALIGNED,
        "Size.Swap": Skip.ALIGNED,
        "Marked": Skip.MARKED,
        "Beside": Skip.MARKED,
    }


@pytest.mark.parametrize(
    ("name", "code", "skip"),
    [
        ("a_test.go", "package a\n\nfunc BenchmarkX() {}", Skip.TEST),
        ("a_test.go", "package a\n\nfunc Testify() {}", None),
        ("a.go", "package a\n\nfunc TestX() {}", None),
        ("a.go", "package a\n\ntype Spec int\n\n// +kubebuilder:object:root=true", Skip.SCHEMA),
        ("a.go", "package a\n\n// +kubebuilder:rbac:verbs=get\ntype Reconciler int", None),
        ("a.go", "package a\n\n// swagger:model\ntype Pet int", Skip.SCHEMA),
        ("a.go", "package a\n\n//encore:api public\nfunc Get() {}", Skip.ROUTE),
        ("a.go", "//go:build mage\n\npackage main\n\nfunc Build() {}", Skip.COMMAND),
        ("a.go", "// Code generated by x. DO NOT EDIT.\n\npackage a\n\ntype T int", Skip.GENERATED),
    ],
)
def test_a_doc_that_is_behaviour_is_skipped(read, name, code, skip):
    assert [each.skip for each in read(code + "\n", name).values()] == [skip]


def test_every_form_gets_a_doc_that_go_finds_and_gofmt_leaves(tmp_path):
    path = tmp_path / "a.go"
    path.write_text(FORMS)
    assert go("gofmt", "-d", ".", cwd=tmp_path) == ""
    before = judge([path])
    annotate(path)

    (after,) = assert_only_docs_were_added(before)
    assert {name for name, _, has_doc in after["definitions"] if not has_doc} == {
        "Alias",
        "Swap",
        "Beside",
    }
    assert go("gofmt", "-d", ".", cwd=tmp_path) == ""
    assert "Push does the work." in go("go", "doc", "Stack.Push", cwd=tmp_path)
    assert "\t\t// Skip does the work.\n\t\t//\n\t\t//nolint:all\n" in path.read_text()
    assert "error)\n\t\t// Skip" in path.read_text()
    assert "Skip(int)\n\t\tName()" in path.read_text()


def test_a_doc_goes_above_directives_and_leaves_the_cgo_preamble(tmp_path):
    path = copy_case("go/directives/directives.go", tmp_path)
    preamble = path.read_text().partition("//go:noinline")[0]
    annotate(path)
    assert path.read_text().startswith(f"{preamble}// Slow does the work.\n//\n//go:noinline\n")
    assert "// Seven does the work.\n//\n//export Seven\n" in path.read_text()
    assert go("gofmt", "-d", ".", cwd=tmp_path) == ""


def test_detached_and_trailing_comments_are_no_docs(tmp_path):
    path = copy_case("go/forms/forms.go", tmp_path)
    annotate(path, model=StandIn("Gives the count.\ngo:generate echo hello\nDeprecated: no."))
    assert "----\n\n// Split gives the count.\nfunc Split" in path.read_text()
    assert "variable\n\n// Limit gives the count.\nfunc Limit" in path.read_text()
    assert go("gofmt", "-d", ".", cwd=tmp_path) == ""


def test_crlf_gives_the_same_result(tmp_path):
    crlf = annotated(tmp_path / "a.go", FORMS.replace("\n", "\r\n"))
    assert crlf == annotated(tmp_path / "a.go", FORMS).replace("\n", "\r\n")


def test_hostile_summaries_stay_plain_text(tmp_path):
    replies = [*HOSTILE, "Uses ``a'' and [io.Reader]", f"Holds {'a ' * 30} {'BUG(me): ' * 20}"]
    paths = [tmp_path / f"f{index}.go" for index in range(len(replies))]
    for index, path in enumerate(paths):
        path.write_text(f'package a\n\nvar _ = "é"\n\nfunc F{index}() {{}}\n')
    before = judge(paths)
    for path, reply in zip(paths, replies, strict=True):
        annotate(path, model=StandIn(reply))

    for index, after in enumerate(assert_only_docs_were_added(before)):
        assert [has_doc for _, _, has_doc in after["definitions"]] == [True]
        assert f"\n\n// F{index} " in paths[index].read_text()
    assert go("gofmt", "-d", ".", cwd=tmp_path) == go("go", "vet", cwd=tmp_path) == ""
    assert go("go", "generate", "-n", cwd=tmp_path) == ""
    shown = go("go", "doc", "-all", cwd=tmp_path)
    assert not [mark for mark in ("BUG:", "BUG(", "Deprecated:", "[io.Reader]") if mark in shown]
