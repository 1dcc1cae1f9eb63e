"""Compares docs with the signatures that they describe."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate

from sitdoc.docstrings.entries import Doubt, Entry, ReadDoc
from sitdoc.docstrings.read import read_doc
from sitdoc.docstrings.renames import renamed_since, respelled, restyled
from sitdoc.summarize.request import Part
from sitdoc.syntax.definition import Definition, Doc, Kind, Parameter
from sitdoc.syntax.extract import ParsedFile
from sitdoc.syntax.tree import code_children

_RESULTS = (Part.RETURNS, Part.YIELDS)
RECEIVERS = frozenset({"self", "cls", "this"})
_BASE_CALL = re.compile(
    r"(?:\.__init__|\bparent::\w+|\bsuper(?:\([\w., ]*\)(?=\.))?(?:\.\w+)?)"
    r"\(((?:[^()]|\([^()]*\))*)\)"
)
_CLASS_TAG = re.compile(r"^@(?:class|classdesc|constructor)\b", re.MULTILINE)
_MEMBER_TAG = re.compile(r"^@!(?:attribute|method) +(?:\[\w+\] +)?(\w+[?!=]?)", re.MULTILINE)
_QUOTED_NAME = re.compile(r"`(\w+)`")
# What a doc may list like a parameter: one that is commented out, and a type parameter.
_HINT = re.compile(r"/\*[^*]+\*/|(?<=[<,])\s*[A-Z]\w*(?=\s*[,>=]| extends )")
_LABEL = re.compile(r"[\s*`-]*(\w+)`*(?: \([^:]*\))? ?:\s")
_PLACEHOLDER_END = re.compile(r"(?:raise|throw|return None)\b")
_REFERS_ELSEWHERE = re.compile(
    r"\b(?:same|other|remaining|see\s[^\n]{1,80}\sfor)(?:\s+\w+){0,3}\s+(?:param|arg)\w*s\b", re.I
)
_NOTHING = r"(?:none|void|nothing|undefined|null|nil|never|noreturn|n/a|no (?:return|value|result))"
_SAYS_NOTHING = re.compile(rf"\W*(?:\w+:`~?)?(?:\w+\.)?(?:returns? )?{_NOTHING}", re.IGNORECASE)
# What a function hands back without a `return` of its own, and words for "it does not return".
_IMPLICIT_RESULT = re.compile(
    r"promise|thenable|await|coroutine|generator|iterator|iterable|\b(?:not|never) return|resolve",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Drift:
    """How one doc that has fields differs from its signature, if at all."""

    holder: Definition
    # The holder itself, or the constructor whose parameters a class's doc lists.
    function: Definition
    original: Doc
    doc: ReadDoc
    missing: tuple[Parameter, ...]
    removed: tuple[str, ...]
    # From the name in the doc to the name in the signature.
    renamed: Mapping[str, str]
    # Returns and yields that the code does not have.
    absent_results: tuple[Entry, ...]

    @property
    def is_stale(self) -> bool:
        return bool(self.missing or self.removed or self.renamed or self.absent_results)


class Comparison:
    """A file's docs beside its signatures. `earlier` gives the file as it was last committed."""

    def __init__(
        self, parsed: ParsedFile, earlier: Callable[[], ParsedFile | None] = lambda: None
    ) -> None:
        self.parsed = parsed
        self._earlier = cache(earlier)
        self._docs: dict[int, ReadDoc] = {}
        self._constructors: dict[Definition, list[Definition]] = defaultdict(list)
        self._classes: dict[Definition, Definition] = {}
        # The members that a class's doc describes under a YARD directive, with their scopes.
        self._declared: set[tuple[str, ...]] = set()
        latest_type = {}
        for definition in parsed.definitions:
            if definition.kind is Kind.TYPE and definition.doc:
                members = _MEMBER_TAG.findall(definition.doc.text)
                self._declared.update((*definition.scope, definition.name, m) for m in members)
            # A record has parameters of its own.
            if definition.kind is Kind.TYPE and not definition.signature.parameters:
                latest_type[*definition.scope, definition.name] = definition
            elif definition.kind is Kind.CONSTRUCTOR and definition.scope in latest_type:
                owner = self._classes[definition] = latest_type[definition.scope]
                self._constructors[owner].append(definition)

    def is_documented(self, definition: Definition) -> bool:
        """Tell whether a definition has a doc. One doc may serve a class and its constructor."""
        if any(c.doc and _CLASS_TAG.search(c.doc.text) for c in self._constructors[definition]):
            return True
        if definition.doc or (*definition.scope, definition.name) in self._declared:
            return True
        owner = self._classes.get(definition) if definition.kind is Kind.CONSTRUCTOR else None
        return bool(owner and (self._names(owner) or self._explains(owner, definition)))

    def drifts(self, is_wanted: Callable[[Definition], bool]) -> Iterator[Drift]:
        for holder in self.parsed.definitions:
            if not (holder.doc and is_wanted(holder) and self._read(holder).convention):
                continue
            if function := self._described_by(holder):
                yield self._compare(holder, holder.doc, function)

    def _explains(self, owner: Definition, constructor: Definition) -> bool:
        """Tell whether a class's prose quotes every parameter that its constructor adds."""
        quoted = set(_QUOTED_NAME.findall(owner.doc.text)) if owner.doc else set()
        owed = self._owed(constructor, list(constructor.signature.parameters)) if quoted else []
        return bool(owed) and all(parameter.name in quoted for parameter in owed)

    def _described_by(self, holder: Definition) -> Definition | None:
        if holder.kind is not Kind.TYPE or holder.signature.parameters:
            return holder
        # With no constructor of its own, or several, a class takes parameters that are unknown.
        constructors = self._constructors[holder]
        return constructors[0] if len(constructors) == 1 and self._names(holder) else None

    def _compare(self, holder: Definition, original: Doc, function: Definition) -> Drift:
        doc, signature, listed = self._read(holder), function.signature, self._names(holder)
        known = {parameter.name for parameter in signature.parameters} | RECEIVERS
        if self.parsed.language.name == "ruby" and b"yield" in (function.node.text or b""):
            # A method that yields takes a block without naming it.
            known.add("block")
        partner = self._classes.get(holder) if holder is function else function
        elsewhere = self._names(partner) if partner else {}
        strangers = [name for name in listed if name not in known]
        named = listed | elsewhere
        unlisted = [p for p in signature.parameters if p.name not in named]
        renamed = self._renames(function, list(listed), strangers, unlisted)

        removed = self._unexplained(function, [name for name in strangers if name not in renamed])
        options = (a.text.partition(" ")[0] for a in doc.annexes if a.parameter in removed)
        if any(option.removeprefix(":") in known for option in options):
            # YARD's `@option`, where the options are keyword parameters.
            doc = replace(doc, doubt=doc.doubt or Doubt.OTHER_SIGNATURE)
        if doc.convention != "tags" and any(name.istitle() for name in removed):
            # More likely a slip in the layout: `Default: 1`, or a type without its name.
            doc = replace(doc, doubt=doc.doubt or Doubt.LAYOUT)
        described = {*renamed.values(), *_labels(original, doc, removed)}
        missing = self._owed(function, [p for p in unlisted if p.name not in described])
        # Where both list parameters, the constructor is the one that has to list them all.
        is_secondary = elsewhere and (holder is not function or not listed)
        if is_secondary or not (removed or _promises(original, doc, missing)):
            missing = []
        # A function that is called with `new` gives an instance.
        absent = () if _CLASS_TAG.search(original.text) else self._absent_results(doc, holder)
        return Drift(
            holder, function, original, doc, tuple(missing), tuple(removed), renamed, absent
        )

    def _unexplained(self, function: Definition, strangers: list[str]) -> list[str]:
        """Return those names in a doc that nothing in the function's header could stand for."""
        signature = function.signature
        if (
            not strangers
            or (signature.takes_more or signature.uncertain)
            # A getter's doc serves its setter too.
            or function.kind is Kind.PROPERTY
            or any(not parameter.name.strip("_") for parameter in signature.parameters)
        ):
            return []
        header = self.parsed.source.text(function.header)
        hints = " ".join(_HINT.findall(header))
        return [name for name in strangers if name not in re.findall(r"\w+", hints)]

    def _owed(self, function: Definition, unlisted: list[Parameter]) -> list[Parameter]:
        """Return the parameters without which a list of them is incomplete."""
        signature, excused = function.signature, set(RECEIVERS)
        if unlisted:
            # A subclass lists what it adds to its base class.
            calls = _BASE_CALL.findall(self.parsed.source.text(function.span))
            excused.update(re.findall(r"\w+", " ".join(calls)))
        if signature.uncertain and function.body:
            # A decorator may supply it.
            excused.update(parameter.name for parameter in signature.parameters[:1])
        return [
            parameter
            for parameter in unlisted
            if not (parameter.name in excused or parameter.name.startswith("_"))
            and not (parameter.marker in ("*", "**", "&") or "..." in parameter.marker)
        ]

    def _is_placeholder(self, function: Definition) -> bool:
        """Tell whether a body ends as one does that is to be overridden."""
        body = function.body and function.node.descendant_for_byte_range(*function.body)
        last = code_children(body)[-1:]
        return not last or bool(_PLACEHOLDER_END.match(self.parsed.reader.text(last[0])))

    def _renames(
        self, function: Definition, listed: list[str], old: list[str], new: list[Parameter]
    ) -> dict[str, str]:
        if not old or not new:
            return {}
        signature, earlier = function.signature, self._earlier()
        history = renamed_since(earlier, self.parsed, function) if earlier else {}
        # A lookalike may be one of the further names that such a function accepts.
        is_open = signature.takes_more or signature.uncertain
        names = [parameter.name for parameter in signature.parameters]
        old_places, new_places = _places(listed, set(names)), _places(names, set(listed))
        renamed: dict[str, str] = {}
        for name in old:
            matches = [p for p in new if history.get(name) == p.name] or [
                p
                for p in new
                if restyled(name, p.name)
                or (
                    not is_open
                    and old_places[name] == new_places[p.name]
                    and respelled(name, p.name)
                )
            ]
            if len(matches) == 1 and matches[0].name not in renamed.values():
                renamed[name] = matches[0].name
        return renamed

    def _absent_results(self, doc: ReadDoc, function: Definition) -> tuple[Entry, ...]:
        signature = function.signature
        if (
            function.kind not in (Kind.FUNCTION, Kind.METHOD)
            # Every Ruby method returns its last expression.
            or self.parsed.language.name == "ruby"
            or (signature.returns or signature.yields or signature.uncertain)
            or (signature.return_type and not _SAYS_NOTHING.fullmatch(signature.return_type))
            or self._is_placeholder(function)
        ):
            return ()
        results = [entry for entry in doc.entries + doc.annexes if entry.field.part in _RESULTS]
        words = [word for entry in results for word in (entry.type, entry.text)]
        words = [word for word in words if word not in ("", "*", "any", "mixed")]
        is_true = any(_SAYS_NOTHING.match(word) or _IMPLICIT_RESULT.search(word) for word in words)
        return tuple(results) if words and not is_true else ()

    def _names(self, holder: Definition) -> dict[str, None]:
        """Return the parameters that a doc names, in its order."""
        return dict.fromkeys(entry.parameter for entry in self._read(holder).parameters)

    def _read(self, holder: Definition) -> ReadDoc:
        if not holder.doc:
            return ReadDoc("", "")
        if (start := holder.doc.span.start) not in self._docs:
            self._docs[start] = read_doc(holder.doc, self.parsed.language.name)
        return self._docs[start]


def _labels(original: Doc, doc: ReadDoc, removed: list[str]) -> Iterator[str]:
    """Yield the names that head a line as an entry would, such as those under `Attributes`."""
    leaving = {index for e in doc.parameters if e.parameter in removed for index in e.lines}
    for index, line in enumerate(original.text.split("\n")):
        if index not in leaving and (found := _LABEL.match(line)):
            yield found[1]


def _places(names: list[str], shared: set[str]) -> dict[str, int]:
    """Return for each name how many of the shared ones stand before it."""
    return dict(zip(names, accumulate(int(name in shared) for name in names), strict=True))


def _promises(original: Doc, doc: ReadDoc, missing: list[Parameter]) -> bool:
    """Tell whether a doc sets out to describe parameters such as these."""
    if _REFERS_ELSEWHERE.search(doc.description):
        return False
    if listed := doc.of(Part.PARAMETER):
        # Bare types are there for what the signature leaves untyped.
        return any(entry.text for entry in listed) or not all(p.type for p in missing)
    if not any(entry.text for entry in doc.entries if entry.field.part in _RESULTS):
        return False
    words = set(re.findall(r"\w+", original.text.lower()))
    return not all(parameter.name.lower() in words for parameter in missing)
