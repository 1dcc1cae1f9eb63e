"""`sitdoc check`, through the command line."""

import json

import pytest

from sitdoc import pipeline
from sitdoc.config import Settings
from tests.support import git, sitdoc

HALF_DOCUMENTED = '''\
def described(a):
    """A summary alone."""
    return a

def bare(): pass

def _private(): pass

def marked(): pass  # sitdoc: skip
'''
STALE = '''\
def f(a, time_out):
    """Wait.

    Args:
        timeOut: Seconds.
        gone: Gone.

    Returns:
        The answer.
    """
    print(a)
'''


def check(folder, *arguments, **files):
    for name, code in files.items():
        (folder / f"{name}.py").write_text(code)
    return sitdoc("check", *arguments, cwd=folder)


def test_text_gives_findings_and_coverage_by_file(tmp_path):
    run = check(tmp_path, half=HALF_DOCUMENTED, stale=STALE)
    assert run.stdout.decode().splitlines() == [
        "half.py:5: bare: the function has no doc [missing-doc]",
        "stale.py:1: f: the parameter `a` is not in the doc [missing-parameter]",
        "stale.py:5: f: the doc describes `timeOut`, which is now `time_out` [renamed-parameter]",
        "stale.py:6: f: the doc describes `gone`, which is not a parameter [removed-parameter]",
        "stale.py:9: f: the doc describes a result, but nothing is returned [absent-return]",
        "",
        " 50.0%  1/2  half.py",
        "100.0%  1/1  stale.py",
        " 66.6%  2/3  total",
    ]
    assert (run.returncode, run.stderr) == (1, "1 missing, 4 out of date. Coverage is 66.6%.\n")


@pytest.mark.parametrize(
    ("code", "arguments", "status"),
    [
        ("", [], 0),
        (HALF_DOCUMENTED, [], 1),
        (HALF_DOCUMENTED, ["--fail-under", "50"], 0),
        (HALF_DOCUMENTED, ["--fail-under", "50.1"], 1),
        (HALF_DOCUMENTED, ["--fail-under", "50", "--all"], 1),
        (STALE, ["--fail-under", "0"], 1),
        ("", ["--fail-under", "101"], 2),
        ("", ["--fail-under", "nan"], 2),
        ("", ["absent.py"], 2),
    ],
)
def test_exit_status(tmp_path, code, arguments, status):
    assert check(tmp_path, *arguments, a=code).returncode == status


def test_json_holds_the_other_files_after_an_error(tmp_path):
    run = check(tmp_path, "--format", "json", broken="def f(:\n", half=HALF_DOCUMENTED)
    result = json.loads(run.stdout)
    assert [(error["path"], error["line"]) for error in result.pop("errors")] == [("broken.py", 1)]
    counts = {"documented": 1, "total": 2, "coverage": 50.0}
    finding = {
        "line": 5,
        "name": "bare",
        "rule": "missing-doc",
        "message": "the function has no doc",
    }
    files, findings = [{"path": "half.py", **counts}], [{"path": "half.py", **finding}]
    assert (run.returncode, result) == (2, {**counts, "files": files, "findings": findings})


@pytest.mark.linux
@pytest.mark.parametrize(("arguments", "level"), [([], "error"), (["--fail-under=0"], "warning")])
def test_github_commands_are_escaped_and_relative_to_the_repository(tmp_path, arguments, level):
    git("init", cwd=tmp_path)
    (folder := tmp_path / "src").mkdir()
    (folder / "a,b: 5%\n.py").write_text(HALF_DOCUMENTED)
    assert check(folder, "--format", "github", *arguments).stdout.decode() == (
        f"::{level} file=src/a%2Cb%3A 5%25%0A.py,line=5,title=sitdoc missing-doc"
        "::bare: the function has no doc\n"
    )


def test_loads_none_of_the_heavy_libraries(tmp_path):
    (tmp_path / "a.py").write_text(HALF_DOCUMENTED)
    run = sitdoc("check", cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "tree_sitter" in loaded
    assert not loaded & {"torch", "numpy", "jinja2", "libcst", "git", "huggingface_hub", "rich"}


def rules(path, code):
    path.write_text(code)
    (report,) = pipeline.check([path], Settings())
    assert report.error is None
    return [(finding.name, finding.rule) for finding in report.findings]


BOX = 'class Box:\n    """A box.\n\n{}\n    """\n    def __init__(self, a, b):\n        {}\n'


@pytest.mark.parametrize(
    ("listed", "body", "expected"),
    [
        ("ab", "pass", []),
        ("a", '""":param b: Bee."""', []),
        ("a", "super().__init__(b=b)", []),
        ("a", "super(Box, self).__init__(b)", []),
        ("a", "self.b = b", [("Box", "missing-parameter")]),
        ("abc", "self.b = b", [("Box", "removed-parameter")]),
        ("", "self.b = b", [("Box.__init__", "missing-doc")]),
    ],
)
def test_a_class_may_document_its_constructor(tmp_path, listed, body, expected):
    fields = "\n".join(f"    :param {name}: Text." for name in listed)
    assert rules(tmp_path / "a.py", BOX.format(fields, body)) == expected


@pytest.mark.parametrize(
    ("prose", "body", "is_missing"),
    [
        ("It is `a` wide and ``b`` high.", "self.b = b", False),
        ("It is `a` wide.", "super().__init__(b)", False),
        ("It is `a` wide.", "self.b = b", True),
        ("It is a box of size b.", "self.b = b", True),
        ("It holds a `list`.", "super().__init__(a, b)", True),
    ],
)
def test_a_class_may_explain_its_constructor_in_prose(tmp_path, prose, body, is_missing):
    found = rules(tmp_path / "a.py", BOX.format(f"    {prose}", body))
    assert found == [("Box.__init__", "missing-doc")] * is_missing


def test_a_yard_directive_documents_the_member_that_it_names(tmp_path):
    doc = "# @!attribute [r] size\n#   How big.\n# @!method empty?\n#   Whether it is bare.\n"
    code = "class A\n  def size; end\n  def empty?; end\n  def other; end\nend\n"
    found = rules(tmp_path / "a.rb", f"{doc}{code}# B.\nclass B\n  def size; end\nend\n")
    assert [name for name, _ in found] == ["A.other", "B.size"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_ruby_superclass_may_be_declared_in_its_namespaces_file(tmp_path, newline):
    namespace = "class Reply\n  class Step\n    def run; end\n  end\n  def stop; end\nend\n"
    (tmp_path / "reply.rb").write_text(namespace, newline=newline)
    (tmp_path / "step.rb").write_text("class Step\n  def stop; end\nend\n")
    (tmp_path / "reply").mkdir()
    heir = "class Reply\n# L.\nclass Log < Step\n  def run; end\n  def stop; end\nend\nend\n"
    assert rules(tmp_path / "reply/log.rb", heir) == [("Reply.Log.stop", "missing-doc")]


@pytest.mark.parametrize(
    ("name", "tests", "is_public"),
    [
        ("a_spec.rb", "RSpec.describe A do\nend\n", False),
        ("a_test.rb", "class ATest < Minitest::Test\nend\n", False),
        ("gem_spec.rb", "", True),
        ("a.rb", "describe A do\nend\n", True),
    ],
)
def test_a_ruby_test_file_may_lie_outside_a_test_folder(tmp_path, name, tests, is_public):
    assert bool(rules(tmp_path / name, f"class A\n  def f; end\nend\n{tests}")) is is_public


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", 'def f(a, *rest, _cache=0, **more):\n    """:param a: Ay."""\n    g()\n'),
        ("a.py", '@inject\ndef f(context, a):\n    """:param a: Ay."""\n    g()\n'),
        ("a.py", 'def f(a):\n    """Double *a*.\n\n    :return: It."""\n    return a\n'),
        (
            "a.py",
            'def f(a):\n    """Same arguments as g.\n\n    :return: It."""\n    return 1\n',
        ),
        ("a.py", 'def f():\n    """:return: Always.\n    :rtype: None"""\n    g()\n'),
        ("a.py", 'def f():\n    """:return: Numbers."""\n    yield 1\n'),
        ("a.py", 'def f():\n    """:return: The name, if any."""\n    return None\n'),
        ("a.py", 'class A:\n    """:param size: Inherited or a field."""\n'),
        ("a.js", "/** @returns {Promise} When done. */\nexport async function f() { await g(); }"),
        ("a.js", "/** @param {number} count Read below. */\nexport function f() { g(arguments); }"),
        ("a.js", "/*\n * Runs.\n * @param a Ay.\n */\nexport function f(a) { g(); }"),
        ("a.js", "/** @private */\nexport class A {\n  f() {}\n}"),
        ("a.js", "/**\n * @module\n * @private\n */\n\nexport function f() {}"),
        ("a.js", "export class A {\n  /**\n   * An A.\n   * @class\n   */\n  constructor() {}\n}"),
        ("a.js", "/**\n * @constructor\n * @returns {A} It.\n */\nfunction A() { this.a = 1; }"),
        ("a.py", "class A(TestCase):\n    def setUp(self): pass\n"),
        ("a.php", "<?php\n/** @param list<int> $a */\nfunction f(array $a, int $b) { g(); }"),
        ("a.php", "<?php\n/** @return string */\nfunction f() { throw Fault::unsupported(); }"),
        ("a.rb", "# @param block [Proc] what to run\ndef f\n  yield\nend\n"),
        ("a.rb", "# @api private\n# @param a [Integer] one\ndef f(a, b)\n  a\nend\n"),
        ("a.rb", "# @private\nclass A\n  def f; end\nend\n"),
        ("a.rb", "# @return [Integer] one\ndef f\n  1\nend\n"),
    ],
)
def test_raises_no_false_alarm(tmp_path, name, code):
    assert rules(tmp_path / name, code) == []


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.js", "const f = (a) => (b) => g(a, b);"),
        ("a.js", "function f(a) { g(() => arguments[1]); }"),
        ("a.js", "function f(a /*, b */) { g(a); }"),
        ("a.js", "function f(a, _) { g(a); }"),
        ("a.ts", "const f: Handler = (a) => g(a);"),
        ("a.ts", "function f<B>(a: B) { g(a); }"),
    ],
)
def test_a_further_name_that_the_code_could_explain_is_no_finding(tmp_path, name, code):
    further = "B" if "<B>" in code else "b"
    doc = f"/**\n * @param a Ay.\n * @param {further} Bee.\n */\n"
    assert rules(tmp_path / name, doc + code) == []


@pytest.mark.parametrize(
    ("tag", "method", "is_stale"),
    [
        ("", "f() { g(); }", True),
        ("", "@inject() f() { g(); }", False),
        ("", "f() { return false; }", False),
        ("@abstract", "f() { g(); }", False),
        ("", "get f() { return g(); }", False),
    ],
)
@pytest.mark.parametrize("name", ["a.js", "a.ts"])
def test_a_method_may_take_more_than_it_shows(tmp_path, name, tag, method, is_stale):
    code = f"/** A. */\nclass A {{\n/**\n * {tag}\n * @param a Ay.\n */\n{method}\n}}"
    assert bool(rules(tmp_path / name, code)) == is_stale


@pytest.mark.parametrize(
    "files",
    [
        {
            "space/lib/__init__.py": "",
            "space/lib/base.py": 'class B:\n    """B."""\n    def run(self):\n        """Run."""\n',
            "space/lib/a.py": 'from space.lib import base\nclass A(base.B):\n    """A."""\n'
            "    def run(self): pass\n",
        },
        {
            "B.php": "<?php\n/** B. */\ninterface B {\n  /** Runs. */\n  public function run();\n}",
            "A.php": "<?php\n/** A. */\nclass A implements B {\n  public function run() {}\n}",
        },
        {
            "a.py": 'from far import base\nclass A(base.B):\n    """A."""\n'
            "    def run(self): base.B.run(self)\n",
        },
        {
            "net/http_base.rb": "# B.\nclass Net::HTTPBase\n  # Runs.\n  def run; end\nend\n",
            "net/in/a.rb": "# A.\nclass Net::In::A < Net::HTTPBase\n  def run; end\nend\n",
        },
        {"my_list/a.rb": "class MyList < Array\n  # A.\n  class A; end\nend\n"},
        {
            "Deep/C.php": "<?php\nnamespace App\\Deep;\n/** C. */\ninterface C {\n"
            "  /** Runs. */\n  public function run();\n}",
            "B.php": "<?php\nnamespace App;\n/** B. */\nabstract class B implements Deep\\C {}",
            "Far/A.php": "<?php\nnamespace App\\Far;\nuse App\\B as Base;\n/** A. */\n"
            "class A extends Base {\n  public function run() {}\n}",
        },
        {
            "In/U.php": "<?php\nnamespace In;\n/** U. */\ntrait U {\n  /** Runs. */\n"
            "  abstract function run();\n}",
            "In/T.php": "<?php\nnamespace In;\n/** T. */\ntrait T {\n  use U;\n}",
            "A.php": "<?php\nuse In\\T;\n/** A. */\nclass A {\n  use V, T { a as b; }\n"
            "  function run() {}\n}",
        },
        {
            "a.php": "<?php\n/** T. */\ntrait T {\n  /** Runs. */\n  function run() {}\n}\n"
            "/** B. */\nclass B { use T; }\n/** A. */\nclass A extends B {\n  function run() {}\n}",
        },
        {
            "B.php": "<?php\nnamespace App;\n/** B. */\ninterface B {\n  /** Runs. */\n"
            "  public function run();\n}",
            "B/A.php": "<?php\nnamespace App\\B;\nuse App\\B;\n/** A. */\n"
            "class A implements B {\n  public function run() {}\n}",
        },
        {
            "B.php": "<?php\n/**\n * @method int|string run()\n */\ninterface B {}",
            "A.php": "<?php\n/** A. */\nclass A implements B {\n  public function run() {}\n}",
        },
        {"a.js": "const KINDS = {\n  test() {},\n};\nmodule.exports = Object.keys(KINDS);\n"},
    ],
)
def test_inherited_docs_and_unexported_names_are_not_missing(tmp_path, files):
    for name, code in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(code)
    assert check(tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("file", "code", "is_public"),
    [
        ("__init__.py", "from ._impl import f", True),
        ("__init__.py", "from ._impl import *", True),
        ("api.py", "from ._impl import *", True),
        ("api.py", "from ._impl import f as f", True),
        ("api.py", "from ._impl import f\n__all__ = ['f']", True),
        ("api.py", "from ._impl import f", False),
    ],
)
def test_a_private_module_is_checked_where_it_is_re_exported(tmp_path, file, code, is_public):
    (tmp_path / "__init__.py").touch()
    (tmp_path / file).write_text(code)
    assert bool(rules(tmp_path / "_impl.py", "def f(): pass\n")) is is_public


def test_a_public_tag_outweighs_a_private_module(tmp_path):
    code = "/** @module\n * @private */\n\n/** @public */\nexport class A {\n  f() {}\n}"
    assert rules(tmp_path / "a.js", code) == [("A.f", "missing-doc")]


@pytest.mark.parametrize(
    ("file", "code", "reported"),
    [
        ("a.rb", "class A\ndef inspect; end\ndef ==(o); end\ndef merge; end\nend", ["merge"]),
        ("a.rb", "class A < ::Hash\ndef merge(o); end\ndef push(o); end\nend", ["push"]),
        ("a.rb", "class A < Struct.new(:a)\ndef to_h; end\nend", []),
        ("a.rb", "class A < KeyError\ndef message; end\nend", []),
        (
            "a.rb",
            "class A\ndef self.hash; end\nclass << self\ndef dup; end\nend\nend",
            ["hash", "dup"],
        ),
        ("a.rb", "class A\n# Compares.\n# @param gone [A] it\ndef ==; 1; end\nend", ["=="]),
        (
            "a.js",
            "class A {\ntoJSON() {}\n*[Symbol.iterator]() {}\nstatic valueOf() {}\n}",
            ["valueOf"],
        ),
        ("a.js", "function toString() {}\nA.prototype.valueOf = function () {};", ["toString"]),
        ("a.php", "<?php\nclass A {\nfunction __toString() {}\nfunction f() {}\n}", ["f"]),
    ],
)
def test_a_method_of_the_language_itself_needs_no_doc(tmp_path, file, code, reported):
    names = [name.removeprefix("A.") for name, _ in rules(tmp_path / file, code)]
    assert [name for name in names if name != "A"] == reported


def test_a_private_tag_above_a_condition_covers_its_methods(tmp_path):
    code = "# @private\nif old?\n  def f; end\nelse\n  def g; end\nend\ndef h; end\n"
    assert rules(tmp_path / "a.rb", code) == [("h", "missing-doc")]
