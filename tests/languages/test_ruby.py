"""Ruby, judged by `ruby -c`, Ripper and YARD. An edge's end is `text@line`."""

import json
import re
import subprocess

import pytest

from benchmarks.judges import judge
from sitdoc.syntax.definition import Kind, Parameter, Skip
from tests.languages.judging import assert_only_docs_were_added
from tests.support import HOSTILE, StandIn, annotate, annotated, copy_case, definitions, view_edges

FORMS = """\
module Farm
  class Barn::Door < Gate
    attr_reader :height

    def initialize(width)
      super()
    end

    def height=(value); end
    def colour=(value); end

    def open(by, wide = true, *rest, key:, **options, &block)
      raise Errors::Stuck, "stuck" if stuck?
      yield by, 1
      by.name
    end

    def close = super

    memoize def weight = 1
    private def hinge; end
    def latch; end
    private :latch
    def self.make; end
    private_class_method :make

    class_methods do
      private

      def in_block; end
    end
    def after_block; end

    protected

    def compare; end
    def self.still_public; end

    class << self
      def build; end

      private

      def plan; end
    end

    # sitdoc: skip
    def marked; end
  end

  Point = Struct.new(:x) do
    def norm = x.abs
  end

  class Secret
    def tell; end
  end
  private_constant :Secret
end
"""
# Prints what YARD makes of each documented object, with the text rendered as HTML.
YARD = """
require "json"
require "yard"
class Page
  include YARD::Templates::Helpers::HtmlHelper
  def options = YARD::Templates::TemplateOptions.new.tap(&:reset_defaults)
  def object = YARD::Registry.root
  def serializer = nil
  def linkify(name, *) = %(<a href="#{name}">)
end
YARD::Logger.instance.io = $stderr
YARD.parse(ARGV)
puts YARD::Registry.all(:method, :class).to_h { |each|
  texts = [each.docstring.to_s, *each.tags.map(&:text)]
  tags = each.tags.map { |tag| [tag.tag_name, tag.name, *tag.types].compact.join(" ") }
  html = texts.map { |text| Page.new.htmlify(text.to_s) }.join
  [each.path, { text: texts.first, tags:, html: }]
}.to_json
"""


def ruby(*arguments):
    run = subprocess.run(["ruby", *arguments], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout


def yard(*paths):
    return json.loads(ruby("-Ku", "-e", YARD, *paths))


@pytest.fixture
def read(tmp_path):
    def read(code):
        (tmp_path / "a.rb").write_text(code)
        return definitions(tmp_path / "a.rb")

    return read


@pytest.fixture
def edges(tmp_path):
    return lambda view, *lines: view_edges(tmp_path / "a.rb", "\n".join(lines) + "\n", view)


def test_syntax_joins_each_node_to_its_parent(edges):
    assert edges("syntax", "def f(a)", "a + 1", "end") == {
        ("def@1", "f@1"),
        ("def@1", "(@1"),
        ("def@1", "+@2"),
        ("def@1", "end@3"),
        ("(@1", "a@1"),
        ("(@1", ")@1"),
        ("+@2", "a@2"),
        ("+@2", "1@2"),
    }


def test_flow_follows_branches_and_exits(edges):
    code = ["def f", "return unless a", "if b", "x", "elsif c", "raise E", "else", "y", "end"]
    assert edges("flow", *code, "z", "end") == {
        ("def f@1", "unless a@2"),
        ("unless a@2", "return@2"),
        ("unless a@2", "if b@3"),
        ("if b@3", "x@4"),
        ("if b@3", "elsif c@5"),
        ("elsif c@5", "raise E@6"),
        ("elsif c@5", "y@8"),
        ("x@4", "z@10"),
        ("y@8", "z@10"),
    }


def test_flow_takes_a_block_for_a_loop(edges):
    code = ["def f", "a.each do |i|", "case i", "when 1 then next", "when 2 then break", "end"]
    assert edges("flow", *code, "x", "end", "z", "end") == {
        ("def f@1", "a.each do |i|@2"),
        ("a.each do |i|@2", "case i@3"),
        ("case i@3", "when 1@4"),
        ("when 1@4", "next@4"),
        ("next@4", "a.each do |i|@2"),
        ("when 1@4", "when 2@5"),
        ("when 2@5", "break@5"),
        ("break@5", "z@9"),
        ("when 2@5", "x@7"),
        ("x@7", "a.each do |i|@2"),
        ("a.each do |i|@2", "z@9"),
    }


def test_flow_follows_rescue_and_ensure(edges):
    assert edges("flow", "def f", "a", "b", "rescue E", "c", "ensure", "d", "end") == {
        ("def f@1", "a@2"),
        ("a@2", "b@3"),
        ("a@2", "rescue E@4"),
        ("b@3", "rescue E@4"),
        ("rescue E@4", "c@5"),
        ("b@3", "d@7"),
        ("c@5", "d@7"),
    }


def test_data_lets_a_block_write_outer_variables_and_hide_its_own(edges):
    code = ["def f(a, k:)", "x = 0", "a.each do |k|", "x += k", "y = 1", "end", "g(a.x, y, k:)"]
    assert edges("data", *code, "end") == {
        ("a@1", "a@3"),
        ("a@1", "a@7"),
        ("k@1", "k@7"),
        ("k@3", "k@4"),
        ("x@2", "x@4"),
    }


def test_public_follows_every_way_to_say_private(read):
    private = {each.name for each in read(FORMS).values() if not each.public}
    assert private == {
        *("hinge", "latch", "make", "in_block", "compare", "marked", "plan", "Secret", "tell")
    }


def test_signatures(read):
    found = read(FORMS)
    method = found["Farm.Barn.Door.open"]
    assert (method.kind, method.owner) == (Kind.METHOD, "class Barn::Door < Gate")
    assert method.signature.parameters == (
        Parameter("by"),
        Parameter("wide", optional=True),
        Parameter("rest", "*"),
        Parameter("key"),
        Parameter("options", "**"),
        Parameter("block", "&"),
    )
    assert found["Farm.Barn.Door.initialize"].kind is Kind.CONSTRUCTOR
    assert found["Farm.Point.norm"].owner == "class Point"


@pytest.mark.parametrize(
    ("code", "returns"),
    [
        ("def f\na.size\nend", True),
        ("def f\n@a ||= 1\nend", True),
        ("def f\na.each { |x| return x }\nend", True),
        ("def f\nif a then 1 else raise end\nrescue\nwarn(a)\nend", True),
        ("def f?\nputs a\nend", True),
        ("sig { returns(A) }\ndef f; end", True),
        ("sig { void }\ndef f = 1", False),
        ("def f\n@a = 1\nend", False),
        ("def f\nreturn nil if a\nputs a\nend", False),
        ("def f\na.each { |x| x }\nend", False),
        ("def f\nwhile a do b end\nend", False),
        ("def f\ng(-> { return 1 })\na << 1\nend", False),
        ("def f\nif a then b.clear else save! end\nend", False),
        ("def f=(a)\na\nend", False),
    ],
)
def test_a_result_is_claimed_only_where_the_code_means_one(read, code, returns):
    assert [each.signature.returns for each in read(code + "\n").values()] == [returns]


def test_only_exceptions_that_escape_are_listed(read):
    code = "def f\nraise A\nrescue A\nraise B.new(1) if b\nraise C.for(1)\nend\n"
    assert read(code)["f"].signature.raises == ("B",)


def test_skips(read):
    assert {each.name: each.skip for each in read(FORMS).values() if each.skip} == {
        "Farm": Skip.NAMESPACE,
        "height=": Skip.SETTER,
        "close": Skip.OVERRIDE,
        "marked": Skip.MARKED,
    }


@pytest.mark.parametrize(
    ("code", "skip"),
    [
        ("class A # :nodoc:\ndef f; end\nend", Skip.HIDDEN),
        ("class A # :nodoc:\nclass B\ndef f; end\nend\nend", None),
        ("class A # :nodoc: all\nclass B\ndef f; end\nend\nend", Skip.HIDDEN),
        ("def f(a,\nb) #:nodoc:\nend", Skip.HIDDEN),
        ("# :stopdoc:\nclass A\ndef f; end\nend", Skip.HIDDEN),
        ("class A\n# :stopdoc:\nX = 1\n# :startdoc:\ndef f; end\nend", None),
        ("class A\nX = 1\n# :stopdoc:\nend\ndef f; end", None),
        ("class DoorTest < Minitest::Test\ndef f; end\nend", Skip.TEST),
        ("sig { override.void }\ndef f; end", Skip.OVERRIDE),
        ("X = 1; def f; end", Skip.CROWDED),
    ],
)
def test_what_is_hidden_tested_or_documented_elsewhere_is_skipped(read, code, skip):
    assert [each.skip for each in read(code + "\n").values() if each.name == "f"] == [skip]


@pytest.mark.parametrize(
    ("above", "text"),
    [
        ("##\n# One.\n", "\nOne."),
        ("# One.\n\n", None),
        ("# One.\n# rubocop:disable all", "One."),
        ("# Copyright the authors.\n", None),
        ("# @!group Doors\n", None),
        ("#: (Integer) -> void", None),
        ("X = 1 # one", None),
    ],
)
def test_which_comments_are_docs(read, above, text):
    doc = read(f"{above}\ndef f; end\n")["f"].doc
    assert (doc and doc.text) == text


def test_every_form_gets_a_doc_that_yard_finds(tmp_path):
    path = tmp_path / "a.rb"
    path.write_text(f"module Barn; end\n{FORMS}")
    before = judge([path])
    annotate(path)

    (after,) = assert_only_docs_were_added(before)
    bare = {name for name, _, has_doc in after["definitions"] if not has_doc}
    assert bare == {"Barn", "Farm", "height=", "close"}
    found = yard(path)
    for name in ("#initialize", "#hinge", ".build", "#open"):
        assert found[f"Barn::Door{name}"]["text"] == "Does the work."
    assert found["Barn::Door"]["text"]
    assert set(found["Barn::Door#open"]["tags"]) == {
        *(f"param {name}" for name in ("by", "wide", "rest", "key", "options", "block")),
        *("raise Errors::Stuck", "return Object", "yield by value"),
    }


def test_magic_comments_stay_first_and_apart(tmp_path):
    path = copy_case("ruby/magic_comments.rb", tmp_path)
    opening = path.read_text().partition("def greeting")[0]
    annotate(path)
    assert path.read_text().startswith(f"{opening}\n# Does the work.\n")
    assert "Do the work.\n# rubocop:disable Naming/MethodName\ndef loud" in path.read_text()
    assert ruby(path).split() == ["US-ASCII", "true"]


def test_the_end_of_a_region_stays_with_the_method_above(tmp_path):
    code = "# Ay.\ndef a; end\n# rubocop:enable Style\n%sdef b; end\n"
    assert annotated(tmp_path / "a.rb", code % "") == code % "\n# Does the work.\n"


def test_a_doc_goes_above_a_sig_and_takes_its_types(tmp_path):
    path = copy_case("ruby/sigs_and_modifiers.rb", tmp_path)
    annotate(path)
    tags = "  # @param sacks [Integer] Do the work.\n  # @return [Integer] Do the work.\n"
    assert f"{tags}  sig do\n" in path.read_text()
    assert "Do the work.\n  private def leak" in path.read_text()
    assert ruby("-c", path) == "Syntax OK\n"


def test_a_def_in_text_is_no_method(tmp_path):
    found = definitions(copy_case("ruby/not_methods.rb", tmp_path))
    assert list(found) == ["oars", "stencil", "bilge"]
    assert found["oars"].doc.text.startswith("Counts the oars.")


def test_crlf_gives_the_same_result(tmp_path):
    crlf = annotated(tmp_path / "a.rb", FORMS.replace("\n", "\r\n"))
    assert crlf == annotated(tmp_path / "a.rb", FORMS).replace("\n", "\r\n")


def test_hostile_summaries_stay_plain_text(tmp_path):
    replies = [
        *HOSTILE,
        "Uses Encoding::BINARY",
        "(see A) {B} c[0]",
        "[A] b",
        "A:: b",
        "warn_indent: x",
    ]
    paths = [tmp_path / f"f{index}.rb" for index in range(len(replies))]
    for index, path in enumerate(paths):
        path.write_text(f"def f{index}(a)\n  yield a\n  a\nend\n")
    before = judge(paths)
    for path, reply in zip(paths, replies, strict=True):
        annotate(path, model=StandIn(reply))

    assert_only_docs_were_added(before)
    assert not [each for path in paths for each in definitions(path).values() if each.skip]
    found = yard(*paths)
    assert len(found) == len(replies)
    for each in found.values():
        assert each["text"]
        assert sorted(each["tags"]) == ["param a", "return Object", "yield a"]
        html = re.sub(r'<a href="http://.*?</a>', "", each["html"])
        assert set(re.findall(r"<(\w+)", html)) <= {"p", "code", "tt", "em", "strong"}, html
