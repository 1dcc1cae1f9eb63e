"""Generated programs and hostile replies: only docs change, and only once."""

import random

import pytest

from benchmarks.judges import judge
from sitdoc.docstrings.patch import patch
from tests.languages.judging import assert_only_docs_were_added
from tests.support import HOSTILE, StandIn, annotate, git

PROGRAMS = 30
# For each suffix: a file's opening, its closing, and pieces for between. `NAME` is made unique.
# Every definition in a piece is one that must end up with a doc.
PARTS = {
    ".py": (
        "import os\n",
        "",
        [
            "def NAME(a, *b, c='é'):\n\t# why\n\treturn a",
            "async def NAME(a): yield a  # brief",
            "@os.cached\ndef NAME(\n\ta,\n):\n\tdef inner(): raise KeyError\n\treturn (a +\n1)",
            "class NAME:\n\tdef a(self): ...\n\tdef b(self, c):\n\t\t'''Kept.'''",
            "NAME = '''\ndef ghost(): pass\n'''",
            "if os:\n\tclass NAME: pass",
        ],
    ),
    ".js": (
        "#!/usr/bin/env node\n",
        "",
        [
            "function NAME(a, ...b) {\n\treturn a\n}",
            "// eslint-disable-next-line\nexport const NAME = async (a = 'é') => a",
            "class NAME {\n\t/** Kept. */\n\ta() {}\n\tstatic *b(c) { yield c }\n}",
            "const NAME = `\nfunction ghost() {}\n`",
            "export function NAME({ a }) { return <b>/* text */ {a}</b> } // trailing",
        ],
    ),
    ".ts": (
        "",
        "",
        [
            "export function NAME<T>(a: T, b?: '*/'): T {\n\tthrow new RangeError('é');\n}",
            "interface NAME<in T> {\n\ta(b: T): void\n}",
            "@Sealed\nexport class NAME {\n\t@Log()\n\ta(b: number) { return b }\n}",
            "// @ts-ignore\ntype NAME = `a${string}`;",
            "namespace NAME {\n\texport enum E { A }\n}",
        ],
    ),
    ".java": (
        "/** Kept. */\nclass Outer {\n",
        "}",
        [
            "\t<T> T NAME(T a, int... b) throws Exception {\n\t\treturn a; // é\n\t}",
            '\t@SuppressWarnings({\n\t\t"x"\n\t})\n\tvoid NAME() {}',
            "\trecord NAME(int a) {}",
            "\t/* plain */\n\tinterface NAME {\n\t\tint a(String b);\n\t}",
            '\tString NAME = """\n\tvoid ghost() {}\n\t""";',
        ],
    ),
    ".go": (
        "package p\n",
        "",
        [
            "func NAME(a, b int) int {\n\treturn a // é\n}",
            "//go:noinline\nfunc NAME[T any](a T) {}",
            "type NAME struct {\n\ta int\n}",
            "var NAME = `\nfunc ghost() {}\n` // trailing",
        ],
    ),
    ".rs": (
        "//! Kept.\n",
        "",
        [
            "pub fn NAME(a: u8) -> u8 {\n\ta // é\n}",
            "#[derive(Clone)]\n// plain\npub struct NAME;",
            "pub trait NAME {\n\t/// Kept.\n\tfn a(&self);\n\tfn b(&self) {}\n}",
            'const NAME: &str = r#"\nfn ghost() {}\n"#;',
        ],
    ),
    ".rb": (
        "# frozen_string_literal: true\n",
        "",
        [
            "def NAME(a, *b, c: 'é', &d)\n\traise KeyError unless a\n\tyield a\nend",
            "class NAME\n\t# Kept.\n\tdef a; end\n\tprivate def b(c) = c\nend",
            "NAME = <<~TEXT\n\tdef ghost; end\nTEXT",
        ],
    ),
    ".php": (
        "<?php\nnamespace App;\n",
        "",
        [
            "function NAME(array &$a, string ...$b): int {\n\treturn 1; # é\n}",
            "#[Marked]\nfinal class NAME {\n\t#[Logged] public function a($b = '*/') {}\n}",
            "?>\nfunction ghost() {}\n<?php",
            "$NAME = <<<'T'\n\tfunction ghost() {}\n\tT;",
        ],
    ),
}


def program(suffix, generator):
    opening, closing, pieces = PARTS[suffix]
    chosen = [pieces[0], *generator.choices(pieces, k=generator.randint(0, 6))]
    generator.shuffle(chosen)
    text = opening + "".join(
        piece.replace("NAME", f"Name{index}") + "\n" * generator.randint(1, 3)
        for index, piece in enumerate(chosen)
    )
    text += closing
    if suffix != ".rb" and generator.random() < 0.3:
        text = text.rstrip()
    text = text.replace("\t", generator.choice(["\t", "  ", "    "]))
    text = text.replace("\n", generator.choice(["\n", "\r\n"]))
    takes_bom = suffix in (".py", ".ts", ".go", ".rs")
    return text.encode(generator.choice(["utf-8", "utf-8-sig"]) if takes_bom else "utf-8")


def survives(old, new):
    """Tell whether every old byte is still there, in order."""
    remaining = iter(new)
    return all(byte in remaining for byte in old)


@pytest.mark.parametrize("suffix", PARTS)
def test_only_docs_change_and_only_once(tmp_path, suffix):
    generator = random.Random(suffix)
    paths = [tmp_path / f"file{index}{suffix}" for index in range(PROGRAMS)]
    for path in paths:
        path.write_bytes(program(suffix, generator))
    before = judge(paths)
    assert all(verdict["valid"] for verdict in before)

    for path in paths:
        old = path.read_bytes()
        model = StandIn(" ".join(generator.choices(HOSTILE, k=2)))
        (result,) = annotate(
            path, model=model, inplace=False, line_length=generator.randint(30, 120)
        )
        assert result.error is None
        if change := result.change:
            git(
                "apply",
                cwd=tmp_path,
                input=patch(path.name, change.source, change.edits, change.new),
            )
            assert path.read_bytes() == change.new
            assert survives(old, change.new)
            assert (b"\r\n" in old) == (change.new.count(b"\n") == change.new.count(b"\r\n"))
            assert annotate(path)[0].change is None

    for verdict in assert_only_docs_were_added(before):
        assert all(has_doc for _, _, has_doc in verdict["definitions"]), verdict
