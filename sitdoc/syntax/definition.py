"""The one model of a definition that every language is read into."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from tree_sitter import Node

from sitdoc.syntax.source import Edit, Span


class Kind(StrEnum):
    FUNCTION = auto()
    METHOD = auto()
    CONSTRUCTOR = auto()
    PROPERTY = auto()
    TYPE = auto()


class Skip(StrEnum):
    """Why a definition gets no doc. The lower-case name is what the `document` setting takes."""

    COMMAND = "its doc would become a command's help"
    ROUTE = "its doc would be published with a web route"
    SCHEMA = "its doc would be published in a schema"
    TOOL = "its doc would be sent to a language model"
    GRAMMAR = "its doc would be read as a grammar rule"
    TEST = "it is a test"
    OVERLOAD = "another signature of it carries the doc"
    SETTER = "its getter carries the doc"
    OVERRIDE = "it inherits its doc"
    WRAPPED = "its doc is replaced at run time"
    INTROSPECTED = "the program reads its doc"
    GENERATED = "the file is generated"
    HIDDEN = "it is hidden from the docs"
    MARKED = "it is marked `sitdoc: skip`"
    CROWDED = "it shares its line with other code"
    ALIGNED = "a doc would undo the formatter's alignment of its line with the one above"
    NAMESPACE = "it is only a namespace, which many files may open"
    UNPARSED = "the grammar cannot read the code around it"


@dataclass(frozen=True)
class Parameter:
    name: str
    # What the language's docs put before the name: `*`, `**`, `&`, `...`, `$`.
    marker: str = ""
    type: str = ""
    optional: bool = False

    @property
    def label(self) -> str:
        return self.marker + self.name


@dataclass(frozen=True)
class Signature:
    """What the syntax tree proves about a definition, and so which fields its doc has."""

    parameters: tuple[Parameter, ...] = ()
    type_parameters: tuple[str, ...] = ()
    returns: bool = False
    return_type: str = ""
    yields: bool = False
    yield_type: str = ""
    raises: tuple[str, ...] = ()
    # Rest or destructured parameters: a doc may rightly name more than is listed here.
    takes_more: bool = False
    # A decorator or a stub body: callers may see other parameters and results than these.
    uncertain: bool = False


@dataclass(frozen=True)
class Doc:
    """A doc that is already in the file."""

    span: Span
    # Each line's content, without comment markers, quotes and the common indentation.
    lines: tuple[Span, ...]
    text: str
    # Made of several string literals, so that its lines are not the file's.
    is_joined: bool = False


@dataclass(frozen=True)
class Slot:
    """Where a new doc goes: `before`, its indented lines and `after` replace `span`."""

    span: Span
    indent: str
    before: str = ""
    after: str = "\n"
    # Blank lines that the language's formatter wants elsewhere once the doc is there.
    spacing: tuple[Edit, ...] = ()
    # A wrapped header as one line, which the formatter wants if it fits once ` ...` has left it.
    joined_header: Edit | None = None


@dataclass(frozen=True)
class Definition:
    kind: Kind
    name: str
    scope: tuple[str, ...]
    line: int  # of the name, from 1
    span: Span  # with decorators, attributes and `export`
    body: Span | None
    # The header of the enclosing type, such as `class Disk(Store)`.
    owner: str
    public: bool
    signature: Signature
    doc: Doc | None
    slot: Slot | None
    skip: Skip | None
    node: Node = field(compare=False, repr=False)

    def __hash__(self) -> int:
        return hash(self.span)  # and not every line of its doc

    @property
    def header(self) -> Span:
        return Span(self.span.start, self.body.start if self.body else self.span.end)

    @property
    def qualified_name(self) -> str:
        return ".".join((*self.scope, self.name))
