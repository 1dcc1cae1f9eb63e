"""PHP, judged by `php -l` and reflection. An edge's end is `text@line`."""

import json
import re
import subprocess
from textwrap import dedent

import pytest

from benchmarks.judges import judge
from sitdoc.languages.php import PHP
from sitdoc.pipeline import parse
from sitdoc.syntax.definition import Kind, Skip
from tests.languages.judging import assert_only_docs_were_added
from tests.support import HOSTILE, StandIn, annotate, annotated, copy_case, definitions, view_edges

MEMBERS = """\
use function strlen;

interface Shape
{
    public function area(): float;
}

trait Named
{
    abstract protected static function &name(int &...$parts): static;
}

enum Suit: string
{
    case Hearts = 'H';

    public function list() { return self::class; }
}

#[Marked]
final class Till
{
    public function __construct(#[Secret] private array &$roll, public ?int $float = null) {}

    // phpcs:ignore
    #[Logged]
    public function lines((\\Countable & \\Traversable) /* or */ | null $items, $glue)
    {
        $later = fn () => throw new \\LogicException();
        try {
            throw new \\ErrorException();
        } catch (\\ErrorException) {
            throw new \\RangeException();
        }
        yield $glue;
    }
}

if (!function_exists('helper')) {
    function helper(): never { exit; }
}
"""
# Loads each file, then prints the docblock of everything that they define.
REFLECT = """
ob_start();
array_map(fn ($path) => require $path, array_slice($argv, 1));
ob_end_clean();
$all = array_map(fn ($f) => new ReflectionFunction($f), get_defined_functions()['user']);
$types = [...get_declared_classes(), ...get_declared_interfaces(), ...get_declared_traits()];
foreach ($types as $type) {
    array_push($all, $class = new ReflectionClass($type), ...$class->getMethods());
}
$docs = [];
foreach (array_filter($all, fn ($each) => $each->isUserDefined()) as $each) {
    $docs[(isset($each->class) ? "$each->class." : '') . $each->name] = $each->getDocComment();
}
echo json_encode($docs);
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sample.php"


@pytest.fixture
def read(path):
    def read(code):
        path.write_text("<?php\n" + dedent(code))
        return definitions(path)

    return read


@pytest.fixture
def edges(path):
    return lambda view, *lines: view_edges(path, "<?php " + "\n".join(lines), view)


def php(*arguments):
    return subprocess.run(["php", *arguments], check=True, capture_output=True).stdout


def reflected(*paths):
    return json.loads(php("-r", REFLECT, *paths))


def test_syntax_joins_each_node_to_its_parent(edges):
    assert edges("syntax", "function f($a)", "{ return $a + 1; }") == {
        ("function@1", "f@1"),
        ("function@1", "(@1"),
        ("function@1", "{@2"),
        ("(@1", "$@1"),
        ("(@1", ")@1"),
        ("$@1", "a@1"),
        ("{@2", "return@2"),
        ("{@2", "}@2"),
        ("return@2", "+@2"),
        ("return@2", ";@2"),
        ("+@2", "$@2"),
        ("$@2", "a@2"),
        ("+@2", "1@2"),
    }


def test_flow_follows_branches_and_loops(edges):
    code = ["function f() {", "foreach ($s as $i):", "if ($a) break;", "elseif ($b) { continue; }"]
    assert edges("flow", *code, "else x();", "endforeach;", "y(); }") == {
        ("function f()@1", "foreach ($s as $i)@2"),
        ("foreach ($s as $i)@2", "if ($a)@3"),
        ("if ($a)@3", "break;@3"),
        ("if ($a)@3", "elseif ($b)@4"),
        ("elseif ($b)@4", "continue;@4"),
        ("elseif ($b)@4", "x();@5"),
        ("continue;@4", "foreach ($s as $i)@2"),
        ("x();@5", "foreach ($s as $i)@2"),
        ("foreach ($s as $i)@2", "y();@7"),
        ("break;@3", "y();@7"),
    }


def test_flow_falls_through_cases_but_not_match_arms(edges):
    switch = ["switch ($a) {", "case 1: b();", "case 2: break;", "default: exit(1);", "}"]
    match = ["return match ($c) {", "3 => d(),", "default => e(),", "};"]
    assert edges("flow", "function f() {", *switch, *match, "}") == {
        ("function f()@1", "switch ($a) {@2"),
        ("switch ($a) {@2", "1@3"),
        ("switch ($a) {@2", "2@4"),
        ("switch ($a) {@2", "exit(1);@5"),
        ("1@3", "b();@3"),
        ("b();@3", "2@4"),
        ("2@4", "break;@4"),
        ("break;@4", "return@7"),
        ("return@7", "match ($c) {@7"),
        ("match ($c) {@7", "3 => d()@8"),
        ("match ($c) {@7", "default => e()@9"),
    }


def test_flow_follows_try(edges):
    code = ["function f() {", "try { a(); }", "catch (E $e) { throw $e; }", "finally { b(); }"]
    assert edges("flow", *code, "c(); }") == {
        ("function f()@1", "try@2"),
        ("try@2", "a();@2"),
        ("a();@2", "catch (E $e)@3"),
        ("catch (E $e)@3", "throw $e;@3"),
        ("a();@2", "b();@4"),
        ("throw $e;@3", "b();@4"),
        ("b();@4", "c();@5"),
    }


def test_data_joins_definitions_to_uses_but_not_to_members(edges):
    code = ["function f($a) {", "foreach ($a as $k => [$b]) {}", "$c[$k] = C::$a + $o->a;"]
    assert edges("data", *code, '$b .= "x";', 'return "$b"; }') == {
        ("$a@1", "$a@2"),
        ("$k@2", "$k@3"),
        ("$b@2", "$b@4"),
        ("$b@2", "$b@5"),
        ("$b@4", "$b@5"),
    }


def test_data_follows_what_closures_capture(edges):
    code = ["function f($x, $y) {", "g(fn ($x) =>", "$x + $y);", "g(function () use (&$y) {"]
    assert edges("data", *code, "$x = $y = 1; }); }") == {
        ("$x@2", "$x@3"),
        ("$y@1", "$y@3"),
        ("$y@1", "$y@4"),
        ("$y@1", "$y@5"),
        ("$y@5", "$y@3"),
        ("$y@5", "$y@4"),
    }


def test_reflection_finds_every_doc_and_no_tag_from_the_model(tmp_path):
    paths = [tmp_path / f"p{index}.php" for index in range(len(HOSTILE))]
    for path in paths:
        path.write_text(f"<?php\nnamespace {path.stem};\n{MEMBERS}")
    before = judge(paths)
    for path, reply in zip(paths, HOSTILE, strict=True):
        annotate(path, model=StandIn(reply))

    assert_only_docs_were_added(before)
    docs = reflected(*paths)
    assert len(docs) == len(paths) * len(before[0]["definitions"])
    for path in paths:
        php("-l", path)
        parsed = parse(path)
        for definition in parsed.definitions:
            doc = docs[f"{path.stem}\\{definition.qualified_name}"]
            assert doc == parsed.source.text(definition.doc.span)
            tags = re.findall(r"@(\w*)", doc)
            assert set(tags) <= {"param", "return", "throws"}
            assert tags.count("param") == len(definition.signature.parameters)


def test_a_page_prints_the_same_bytes(tmp_path):
    path = copy_case("php/inline_html.php", tmp_path)
    printed = php(path)
    annotate(path, model=StandIn("Prints <?= $text ?> for pages/**/*.php files."))
    assert php(path) == printed
    assert "Prints &lt;?= $text ?> for pages/**&#47;*.php files." in reflected(path)["footer"]


def test_the_data_after_a_halt_keeps_its_bytes(path):
    code = "<?php\n%sfunction f() {}\n__HALT_COMPILER(); ?>\n<?php\nfunction packed() {}\n"
    assert annotated(path, code % "", "Text.") == code % "/** Text. */\n"


def test_docs_go_above_attributes_and_directives(tmp_path):
    path = copy_case("php/attributes.php", tmp_path)
    annotate(path)
    for follower in ("#[Cached(", "#[Logged] public function wells", "// @phpstan-ignore-next"):
        assert f"     */\n    {follower}" in path.read_text()
    assert reflected(path)["Orchard.gates"] == "/** Counts the gates. */"


def test_types_are_the_declared_ones_or_absent(path):
    annotated(path, f"<?php\n{MEMBERS}", "Text.")
    tags = {name: re.findall(r"(@.*) Text\.", doc) for name, doc in reflected(path).items()}
    assert {name: found for name, found in tags.items() if found} == {
        "Shape.area": ["@return float"],
        "Named.name": ["@param int &...$parts", "@return static"],
        "Suit.list": ["@return mixed"],
        "Till.__construct": ["@param array &$roll", "@param ?int $float"],
        "Till.lines": [
            r"@param (\Countable&\Traversable)|null $items",
            "@param $glue",
            r"@return \Generator",
            r"@throws \RangeException",
        ],
    }


def test_a_type_stays_on_its_tags_line_and_apart_from_the_prose(path):
    union = "|".join(f"Alternative{index}" for index in range(9))
    written = annotated(path, f"<?php\nfunction f(): {union} {{}}\n", "|null if $a->b < 1 && c.")
    assert f" * @return {union} - |null\n *     if $a->b < 1 && c.\n" in written


def test_signatures_say_what_a_doc_may_add(read):
    found = read("""
        function more() { return func_get_args(); }
        abstract class A extends B implements C {
            abstract function open();
            function __CONSTRUCT() { throw new static(); }
            function plain() { work(); }
        }
    """)
    assert found["more"].signature.takes_more
    assert found["A.open"].signature.uncertain
    assert not found["A.plain"].signature.uncertain
    assert found["A.open"].owner == "class A extends B implements C"
    assert found["A.__CONSTRUCT"].kind is Kind.CONSTRUCTOR
    assert found["A.__CONSTRUCT"].signature.raises == ()


def test_public_is_what_callers_and_subclasses_may_use(read):
    found = read("""
        function outer() { function inner() {} }
        class Open { function bare() {} protected function hook() {} PRIVATE function own() {} }
        final class Shut { protected function hook() {} }
        /** @internal */
        class Inside { public function f() {} }
    """)
    private = {name for name, definition in found.items() if not definition.public}
    assert private == {"outer.inner", "Open.own", "Shut.hook", "Inside.f"}


def test_overrides_are_skipped(read):
    found = read("""
        abstract class Top extends Elsewhere implements \\Countable {
            function __construct() {}
            function save() {}
            private function own() {}
        }
        class Low extends Top {
            function __construct() { parent::__construct(); }
            function save() {}
            function own() {}
            function count(): int {}
            function boot() { parent::boot(); }
            #[\\Override] function close() {}
        }
    """)
    skipped = {name for name, definition in found.items() if definition.skip is Skip.OVERRIDE}
    assert skipped == {"Low.save", "Low.count", "Low.boot", "Low.close"}


def test_docs_that_programs_read_or_tools_never_show_are_skipped(read):
    found = read("""
        class SumTest extends \\PHPUnit\\Framework\\TestCase {
            function testAdds() {}
            #[Test] function subtracts() {}
            function helper() {}
        }
        class RoboFile extends \\Robo\\Tasks {
            function build() {}
            private function step() {}
        }
        #[ApiResource]
        class Book {
            #[Logged, Route('/')] function page() {}
            #[McpTool] function search() {}
            function getTitle() {}
        }
        function usage() {}
        echo (new ReflectionFunction('usage'))->getDocComment();
        return new class {
            function up() {}
        };
    """)
    assert {name: each.skip for name, each in found.items() if each.skip} == {
        "SumTest": Skip.TEST,
        "SumTest.testAdds": Skip.TEST,
        "SumTest.subtracts": Skip.TEST,
        "RoboFile": Skip.COMMAND,
        "RoboFile.build": Skip.COMMAND,
        "Book": Skip.SCHEMA,
        "Book.page": Skip.ROUTE,
        "Book.search": Skip.TOOL,
        "Book.getTitle": Skip.SCHEMA,
        "usage": Skip.INTROSPECTED,
        "up": Skip.HIDDEN,
    }


def test_skip_comments(read):
    found = read("""
        function kept() {}
        # sitdoc: skip
        #[Logged]
        function above() {}
        function beside() { // sitdoc: skip
        }
        /* sitdoc: skip */
        class A {
            function inside() {}
        }
    """)
    assert [name for name, each in found.items() if each.skip is not Skip.MARKED] == ["kept"]
    assert read("// sitdoc: skip\n\nfunction f() {}")["f"].skip is Skip.MARKED


@pytest.mark.parametrize(
    ("above", "is_documented"),
    [
        ("\n/**\n * @file\n * Helpers.\n */\n\n", False),
        ("\n/** Copyright the authors. */\n\n", False),
        ("\n/**Not a docblock to PHP. */\n", False),
        ("\n/** Copyright the authors. */\n", True),
        ("\n/** Adds up. */\n\n", True),
        ("\n/**\n * @license MIT\n * @Route('/')\n */\n\n", True),
        (" /** Adds up. */\n", True),
    ],
)
def test_a_files_header_is_not_its_first_functions_doc(path, above, is_documented):
    code = f"<?php{above}function f() {{}}\n"
    written = annotated(path, code, "Text.")
    assert written == (code if is_documented else code.replace("func", "/** Text. */\nfunc"))
    assert (reflected(path)["f"] != "/** Text. */") == is_documented


def test_a_lone_method_parses_in_its_surroundings(path):
    path.write_text(PHP.surroundings[-1] % "private static function f($a) { return $a; }")
    parsed = parse(path)
    assert not parsed.unparsed_lines
    assert [p.label for p in parsed.definitions[-1].signature.parameters] == ["$a"]


def test_the_judge_tells_broken_and_changed_code_without_running_it(tmp_path):
    codes = ["<?php exit(1);", "<?php exit(2);", "<?php /** */ */"]
    paths = [tmp_path / f'"é" {index}.php' for index in range(len(codes))]
    for path, code in zip(paths, codes, strict=True):
        path.write_text(code)
    one, two, broken = judge(paths)
    assert (one["path"], one["valid"], broken["valid"]) == (str(paths[0]), True, False)
    assert one["code"] != two["code"]
