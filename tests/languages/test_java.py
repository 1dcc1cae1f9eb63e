"""Java, judged by javac and doclint. An edge's end is `text@line`."""

import subprocess
from textwrap import dedent

import pytest

from benchmarks.judges import judge
from sitdoc.languages.java import JAVA
from sitdoc.pipeline import parse
from sitdoc.syntax.definition import Kind, Skip
from tests.languages.judging import assert_only_docs_were_added
from tests.support import HOSTILE, StandIn, annotate, annotated, copy_case, definitions, view_edges

MEMBERS = """\
import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Target;
import java.util.List;

public class Sample<T> {
    @SuppressWarnings("all")
    public <U extends T> Sample(U first, @Mark final int... rest) throws IOException {}

    public <E extends Exception> int risky(@Mark Sample<T> this, List<T> items)[]
            throws E, java.sql.SQLException, @Mark IOException {
        Runnable later = () -> { throw new ArithmeticException(); };
        try {
            throw new InterruptedException();
        } catch (InterruptedException caught) {
            later.run();
        }
        try {
            throw new IllegalStateException();
        } finally {
            later.run();
        }
    }

    public static void local() {
        class Own extends RuntimeException {}
        throw new Own();
    }

    public record Pair<A>(A left, int... right) {
        public Pair {}
    }

    public enum Colour {
        /** Red. */
        RED;

        Colour() {}
    }

    @Target(ElementType.TYPE_USE)
    public @interface Mark {
        int weight() default 1;
    }

    public interface Source {
        Void next();
    }
}
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "Sample.java"


@pytest.fixture
def read(path):
    def read(code):
        path.write_text(dedent(code))
        return definitions(path)

    return read


@pytest.fixture
def edges(path):
    return lambda view, *lines: view_edges(path, "class A { " + "\n".join(lines) + "\n}", view)


def javac(folder, *paths, checks="all/package"):
    command = ["javac", "-encoding", "UTF-8", f"-Xdoclint:{checks}", "-Xlint:dep-ann", "-Werror"]
    run = subprocess.run([*command, "-d", folder, *paths], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


def test_syntax_joins_each_node_to_its_parent(edges):
    assert edges("syntax", "void f(int a)", "{ return a + 1; }") == {
        ("void@1", "f@1"),
        ("void@1", "(@1"),
        ("void@1", "{@2"),
        ("(@1", "int@1"),
        ("(@1", ")@1"),
        ("int@1", "a@1"),
        ("{@2", "return@2"),
        ("{@2", "}@2"),
        ("return@2", "+@2"),
        ("return@2", ";@2"),
        ("+@2", "a@2"),
        ("+@2", "1@2"),
    }


def test_flow_follows_branches_and_loops(edges):
    code = ["void f() {", "while (w) {", "if (a) break;", "else if (b) continue;", "else x();"]
    assert edges("flow", *code, "}", "for (int i : s) y();", "}") == {
        ("void f()@1", "while (w)@2"),
        ("while (w)@2", "if (a)@3"),
        ("if (a)@3", "break;@3"),
        ("if (a)@3", "if (b)@4"),
        ("if (b)@4", "continue;@4"),
        ("if (b)@4", "x();@5"),
        ("continue;@4", "while (w)@2"),
        ("x();@5", "while (w)@2"),
        ("while (w)@2", "for (int i : s)@7"),
        ("break;@3", "for (int i : s)@7"),
        ("for (int i : s)@7", "y();@7"),
        ("y();@7", "for (int i : s)@7"),
    }


def test_flow_falls_through_cases_but_not_rules(edges):
    old = ["switch (a) {", "case 1: b();", "case 2: break;", "default: return;", "}"]
    new = ["switch (c) {", "case 3 -> d();", "default -> e();", "}"]
    assert edges("flow", "void f() {", *old, *new, "g(); }") == {
        ("void f()@1", "switch (a) {@2"),
        ("switch (a) {@2", "case 1@3"),
        ("switch (a) {@2", "case 2@4"),
        ("switch (a) {@2", "default@5"),
        ("case 1@3", "b();@3"),
        ("b();@3", "case 2@4"),
        ("case 2@4", "break;@4"),
        ("default@5", "return;@5"),
        ("break;@4", "switch (c) {@7"),
        ("switch (c) {@7", "case 3@8"),
        ("switch (c) {@7", "default@9"),
        ("case 3@8", "d();@8"),
        ("default@9", "e();@9"),
        ("d();@8", "g();@11"),
        ("e();@9", "g();@11"),
    }


def test_flow_follows_try_and_keeps_a_lambdas_return_inside(edges):
    code = ["void f() {", "try (r) { a(); }", "catch (E e) { throw e; }", "finally { b(); }"]
    assert edges("flow", *code, "later(() -> { return; });", "c(); }") == {
        ("void f()@1", "try (r)@2"),
        ("try (r)@2", "a();@2"),
        ("a();@2", "catch (E e)@3"),
        ("catch (E e)@3", "throw e;@3"),
        ("a();@2", "b();@4"),
        ("throw e;@3", "b();@4"),
        ("b();@4", "later(@5"),
        ("later(@5", "() ->@5"),
        ("() ->@5", "return;@5"),
        ("() ->@5", "c();@6"),
    }


def test_data_joins_definitions_to_uses_but_not_to_members(edges):
    code = ["int f(int a) {", "int b = a;", "b += this.a + a(C::a);", "return b; }"]
    assert edges("data", *code) == {("a@1", "a@2"), ("b@2", "b@3"), ("b@2", "b@4"), ("b@3", "b@4")}


def test_data_ends_a_variable_with_its_scope(edges):
    code = ["void f() {", "for (int x : x)", "use(x);", "map(x ->", "x);", "use(x);"]
    assert edges("data", *code, "if (o instanceof T x)", "use(x); }") == {
        ("x@2", "x@3"),
        ("x@4", "x@5"),
        ("x@7", "x@8"),
    }


def test_doclint_accepts_every_kind_of_member_whatever_the_model_says(tmp_path):
    paths = [tmp_path / f"p{index}" / "Sample.java" for index in range(len(HOSTILE))]
    for path in paths:
        path.parent.mkdir()
        path.write_text(f"package {path.parent.name};\n{MEMBERS}")
    before = judge(paths)
    for path, reply in zip(paths, HOSTILE, strict=True):
        annotate(path, model=StandIn(reply))

    javac(tmp_path, *paths)
    after = assert_only_docs_were_added(before)
    assert all(has_doc for verdict in after for _, _, has_doc in verdict["definitions"])


def test_javac_finds_the_docs_of_the_cases(tmp_path):
    paths = [copy_case(f"java/{name}.java", tmp_path) for name in ("Annotated", "Members")]
    before = judge(paths)
    annotate(*paths)

    javac(tmp_path, *paths, checks="all,-missing")
    after = assert_only_docs_were_added(before)
    bare = [name for verdict in after for name, _, has_doc in verdict["definitions"] if not has_doc]
    assert bare == ["toString", "run"]
    annotations, members = (path.read_bytes() for path in paths)
    assert b"     */\n    @Deprecated\n" in annotations
    assert b"\t * @param more Do the work.\r\n\t * @return Do the work.\r\n\t */\r\n" in members


def test_a_doc_lists_what_the_signature_proves(path):
    assert (
        "    /**\n"
        "     * Text.\n"
        "     *\n"
        "     * @param <E> Text.\n"
        "     * @param items Text.\n"
        "     * @return Text.\n"
        "     * @throws E Text.\n"
        "     * @throws java.sql.SQLException Text.\n"
        "     * @throws IOException Text.\n"
        "     * @throws IllegalStateException Text.\n"
        "     */\n"
        "    public <E extends Exception> int risky("
    ) in annotated(path, MEMBERS, "Text.")


def test_kinds_owners_and_record_components(read):
    found = read(MEMBERS)
    assert found["Sample.Sample"].kind is found["Sample.Pair.Pair"].kind is Kind.CONSTRUCTOR
    assert found["Sample.Mark"].kind is Kind.TYPE
    assert found["Sample.Mark.weight"].owner == "@interface Mark"
    assert found["Sample.risky"].owner == "class Sample<T>"
    assert found["Sample.risky"].signature.return_type == "int[]"
    record = found["Sample.Pair"].signature
    assert record.type_parameters == ("A",)
    assert [(p.name, p.type) for p in record.parameters] == [("left", "A"), ("right", "int...")]


def test_an_exception_that_lombok_hides_is_not_listed(read):
    found = read("class A { @SneakyThrows void f() throws B { throw new IOException(); } }")
    assert found["A.f"].signature.raises == ("B",)


def test_prose_stays_readable(path):
    written = annotated(path, "class A {}\n", r"Maps C:\users\me/**/x to List<T> & {@code y}.")
    assert written.startswith(
        r"/** Maps C:&#92;users\me/**&#47;x to List&lt;T&gt; &amp; {&#64;code y}. */"
    )


def test_public_is_what_javadoc_shows(read):
    found = read("""
        public class A {
            public void shown() { class Local { public void f() {} } }
            protected void inherited() {}
            void friendly() {}
            private class Own { public void f() {} }
            public interface Face { void open(); private void shut() {} class Part {} }
            /** @hidden */
            public class Secret { public void f() {} }
        }
        class B { public void f() {} }
    """)
    public = {name for name, definition in found.items() if definition.public}
    assert public == {"A", "A.shown", "A.inherited", "A.Face", "A.Face.open", "A.Face.Part"}


def test_an_override_is_skipped_but_not_an_overload(read):
    found = read("""
        interface Top<T> {
            void put(T item);
        }
        abstract class Middle implements Top<String> {
            void add(java.util.List<String> items, int... more) {}
            private void own() {}
        }
        class Low extends Middle {
            public void put(String item) {}
            void add(List<String> items, int[] more) {}
            void add(Set<String> items, int[] more) {}
            void own() {}
            public boolean equals(Object other) { return true; }
            public boolean equals(Low other) { return true; }
            @java.lang.Override public void close() {}
        }
    """)
    skipped = {name for name, definition in found.items() if definition.skip is Skip.OVERRIDE}
    assert skipped == {"Low.put", "Low.add#1", "Low.equals#1", "Low.close"}


def test_docs_that_tools_publish_or_never_show_are_skipped(read):
    found = read("""
        class Checks {
            @ParameterizedTest void adds() {}
            void helper() {}
        }
        class Old extends TestCase {
            public void testAdds() {}
        }
        @Mojo(name = "build")
        class Goal {
            @GetMapping("/") void page() {}
            void testConnection() {}
            Object job = new Object() {
                void run() {}
            };
        }
        @ConfigurationProperties("app") record Options(int port) {}
        @Generated("tool") class Made {
            void f() {}
        }
    """)
    assert {name: each.skip for name, each in found.items() if each.skip} == {
        "Checks": Skip.TEST,
        "Checks.adds": Skip.TEST,
        "Old": Skip.TEST,
        "Old.testAdds": Skip.TEST,
        "Goal": Skip.COMMAND,
        "Goal.page": Skip.ROUTE,
        "Goal.run": Skip.HIDDEN,
        "Options": Skip.SCHEMA,
        "Made": Skip.GENERATED,
        "Made.f": Skip.GENERATED,
    }


def test_a_wrapped_sentence_or_a_quotation_is_not_a_generators_mark(read):
    assert read("/** Holds tokens\n * generated by the lexer. */\nclass A {}")["A"].skip is None
    assert read("/** Kinds:\n * 'generated file' or 'rule'. */\nclass A {}")["A"].skip is None
    assert read("/** Tokens\n * Generated by a tool. */\nclass A {}")["A"].skip is Skip.GENERATED


def test_skip_comments(read):
    found = read("""
        class A {
            // sitdoc: skip
            @Deprecated
            void above() {}
            void beside() { // sitdoc: skip
            }
            void kept() {}
            /* sitdoc: skip */
            class B {
                void inside() {}
            }
        }
    """)
    assert [name for name, each in found.items() if each.skip is not Skip.MARKED] == ["A", "A.kept"]
    assert read("// sitdoc: skip-file\nclass A {}")["A"].skip is Skip.MARKED


def test_a_doc_goes_above_a_directive_and_below_other_comments(path):
    code = "// A remark.\n//noinspection unused\n@Deprecated\nclass A {}\n"
    assert annotated(path, code, "Text.") == code.replace("//no", "/** Text. */\n//no")


@pytest.mark.parametrize(
    "code",
    [
        "/*** Starred. */\nclass A {}\n",
        "/// In Markdown.\nclass A {}\n",
        "package p; /** Trailing. */\nclass A {}\n",
        "@Deprecated\n/** Misplaced. */\nclass A {}\n",
    ],
)
def test_an_authors_doc_is_never_displaced(path, code):
    assert annotated(path, code) == code


@pytest.mark.parametrize("code", ["public int f(int a) { return a; }", "Point(int a) {}"])
def test_a_lone_member_parses_in_its_surroundings(path, code):
    path.write_text(JAVA.surroundings[0] % code)
    parsed = parse(path)
    assert not parsed.unparsed_lines
    assert [p.name for p in parsed.definitions[-1].signature.parameters] == ["a"]


def test_the_judge_tells_broken_and_changed_code(tmp_path):
    codes = ["class A { int x = 1; }", "class A { int x = 2; }", "class A { /** \\u00 */ }"]
    paths = [tmp_path / f'"é" {index}.java' for index in range(len(codes))]
    for path, code in zip(paths, codes, strict=True):
        path.write_text(code)
    one, two, broken = judge(paths)
    assert (one["path"], one["valid"], broken["valid"]) == (str(paths[0]), True, False)
    assert one["code"] != two["code"]
