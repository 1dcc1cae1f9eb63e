"""Random damage to a file's docs, signatures, code and layout, for the fuzzer."""

import re
from collections.abc import Callable
from random import Random

from sitdoc.syntax.definition import Definition
from sitdoc.syntax.extract import ParsedFile
from sitdoc.syntax.source import Span

_DOC_WORDS = """
    Args: Returns: Yields: Raises: Parameters Returns ---------- Attributes: Example:: >>> ```
    :param :type :returns: :rtype: :raises @param @return @returns @throws @option @overload
    @template @type @typedef @inheritDoc @example {@link {string} {{a:1}} [Array<String>] <T> <p>
    [a=1] a.b $gone ...rest *args **kwargs gone: (int): None : , - * ** ` { } [ ] ( ) < > | \\ \\n
""".split()
_CODE_WORDS = """
    /* */ /** /**/ // /// //! # #! #: \"\"\" ''' " ' ` \\ ; : , ( ) { } [ ] @a #[a] =begin =end ?>
    <?php <<A export async static pass return yield //go:noinline é 变 \U0001f600
""".split()
_ODD = [
    *(b"\n", b"\n\n", b"\r", b"\r\n", b"\t", b" ", b"    ", b"\f", b"\v", b"\0", b"\\\n", b"\xff"),
    *(character.encode() for character in "\xa0\x85\u2028\ufeffé"),
]
_COMMENTS = [b"# note", b"// note", b"/* note */", b"/** Note. */", b"/// Note.", b"#", b"//"]


def mutated(parsed: ParsedFile, random: Random) -> bytes:
    """Return a file with one change, mostly in or beside a definition's doc or header."""
    code = parsed.source.code
    if not parsed.definitions or random.random() < 0.1:
        return random.choice(_LAYOUTS)(code)
    listing = [each for each in parsed.definitions if each.doc and each.signature.parameters]
    definition = random.choice(listing if listing and random.random() < 0.7 else parsed.definitions)
    (start, end), change = _target(parsed, definition, random)
    return code[:start] + change(code[start:end], random) + code[end:]


def _target(
    parsed: ParsedFile, definition: Definition, random: Random
) -> tuple[Span, Callable[[bytes, Random], bytes]]:
    source, doc, header = parsed.source, definition.doc, definition.header
    around = Span(source.line_start(max(header.start - 1, 0)), source.next_line(header.end))
    choices = [(around, _inserting(_CODE_WORDS)), (around, _relined), (around, _commented)]
    if names := [p.name for p in definition.signature.parameters]:
        choices += [(header, _redeclaring(random.choice(names)))] * 4
    if doc:
        choices += [(doc.span, _inserting(_DOC_WORDS)), (doc.span, _relined)] * 2
        choices += [(doc.span, _cut), (doc.span, lambda text, random: b"")]
    return random.choice(choices)


def _inserting(words: list[str]) -> Callable[[bytes, Random], bytes]:
    def insert(text: bytes, random: Random) -> bytes:
        at = random.choice([0, *(found.end() for found in re.finditer(rb"\w+|\s+|.", text))])
        word = random.choice(words).encode() + b" "
        return text[:at] + random.choice([word, word, random.choice(_ODD)]) + text[at:]

    return insert


def _redeclaring(name: str) -> Callable[[bytes, Random], bytes]:
    """Rename a parameter, or put another beside it, so that its doc goes out of date."""

    def redeclare(header: bytes, random: Random) -> bytes:
        old = name.encode()
        new = random.choice([old + b"s", old.upper(), b"other", "größe".encode()])
        word = rb"\b%s\b" % re.escape(old)
        pattern, replacement = random.choice(
            [
                (word, new),
                (rb"(?<=[(,])([^(),]*)%s([^(),]*)" % word, rb"\g<0>,\g<1>%s\2" % new),
                (rb"(?<=[(,])[^(),]*%s[^(),]*,?" % word, b""),
            ]
        )
        return re.sub(pattern, replacement, header, count=1) if b"\\" not in old else header

    return redeclare


def _relined(text: bytes, random: Random) -> bytes:
    lines = text.splitlines(keepends=True) or [b""]
    at = random.randrange(len(lines))
    line, other = lines[at], random.choice(lines)
    forms = [b"", line * 2, line.rstrip(), line.lstrip(), b"  " + line, line[1:], other + line]
    lines[at] = random.choice(forms)
    return b"".join(lines)


def _commented(text: bytes, random: Random) -> bytes:
    at = random.choice([0, *(found.end() for found in re.finditer(rb"\n[ \t]*|[ (]|\S$", text))])
    return text[:at] + random.choice(_COMMENTS) + random.choice([b"\n", b"\n\n", b" "]) + text[at:]


def _cut(text: bytes, random: Random) -> bytes:
    start = random.randint(0, len(text))
    return text[:start] + text[start + random.randint(1, 30) :]


_LAYOUTS: list[Callable[[bytes], bytes]] = [
    lambda code: re.sub(rb"\r?\n", b"\r\n", code),
    lambda code: re.sub(rb"\r?\n", b"\r", code),
    lambda code: code.replace(b"\n", b"\r\n", code.count(b"\n") // 2),
    lambda code: code.replace(b"    ", b"\t"),
    lambda code: code.replace(b"\n", b" \n"),
    lambda code: re.sub(rb"\n\s*\n", b"\n", code),
    lambda code: "\ufeff".encode() + code,
    bytes.rstrip,
]
