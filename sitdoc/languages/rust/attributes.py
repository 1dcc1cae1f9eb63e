"""What Rust's attributes say about a doc."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sitdoc.syntax.definition import Skip
from sitdoc.syntax.tree import code_children, leaves

# Matched against the path of an attribute, or of a macro that it derives.
_MACROS = {
    Skip.TEST: r"test|bench|rstest|test_case|quickcheck|proptest|wasm_bindgen_test",
    Skip.COMMAND: r"Parser|Args|Subcommand|ValueEnum|ArgEnum|Clap|StructOpt|FromArgs|Bpaf"
    r"|poise::command",
    Skip.ROUTE: r"utoipa::path|openapi|OpenApi|oai|endpoint|api_v2_operation",
    Skip.SCHEMA: r"JsonSchema|ToSchema|IntoParams|ToResponse|IntoResponses|CustomResource"
    r"|Apiv2Schema|\w*Object|Subscription|Scalar|GraphQL\w+|graphql_\w+",
    Skip.TOOL: r"tool",
    Skip.INTROSPECTED: r"Documented|pyfunction|pyclass|pymethods|pymodule|pyfn",
}
# Names too common to trust, unless the file mentions their crate.
_MACROS_BY_CRATE = {
    b"displaydoc": (Skip.INTROSPECTED, r"Display"),
    b"async_graphql": (Skip.SCHEMA, r"Enum|Union|Interface|Description"),
    b"poem_openapi": (Skip.SCHEMA, r"Enum|Union|ApiResponse|Tags"),
    b"gumdrop": (Skip.COMMAND, r"Options"),
}
# Matched against a whole attribute.
_FORMS = {
    Skip.TEST: re.compile(r"cfg\((?:all\((?:[\w=\"]+,)*)?test[,)]"),
    Skip.HIDDEN: re.compile(r"doc\((?:[\w=\"]+,)*hidden[,)]"),
}
_PATH = re.compile(r"[\w:]+")
_INNERMOST_GROUP = re.compile(r"\b(?:not|any|all|feature)\([^()]*\)")


class Attributes:
    """Judges the attributes of one file."""

    def __init__(self, code: bytes) -> None:
        mentioned = (entry for crate, entry in _MACROS_BY_CRATE.items() if crate in code)
        self._macros = [
            (skip, re.compile(rf"(?:\w*::)*(?:{names})"))
            for skip, names in (*_MACROS.items(), *mentioned)
        ]

    def skip(self, item: Node) -> Skip | None:
        text = _without_strings(item)
        skips = [skip for skip, form in _FORMS.items() if form.match(text)]
        for path in _macro_paths(text):
            skips += [skip for skip, macro in self._macros if macro.fullmatch(path)]
        return next(iter(skips), None)


def doc_value(item: Node) -> Node | None:
    """Return the text of `#[doc = "..."]`, also inside `cfg_attr`."""
    tokens = [token for attribute in code_children(item) for token in attribute.children]
    if tokens and tokens[0].text == b"cfg_attr":
        tokens = tokens[-1].children
    for name, sign, value in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if (name.text, sign.text) == (b"doc", b"="):
            return next((n for n in value.children if n.type == "string_content"), value)
    return None


def _without_strings(item: Node) -> str:
    tokens = (
        token.text or b""
        for attribute in code_children(item)
        for token in leaves(attribute)
        if token.type not in ("string_content", "escape_sequence", "//", "/*", "*/")
    )
    return b"".join(tokens).decode(errors="replace")


def _macro_paths(attribute: str) -> Iterator[str]:
    """Yield the macros that an attribute runs."""
    if attribute.startswith("cfg_attr("):
        # Leave out the condition and `feature(test)`, in which `test` is no macro.
        yield from _PATH.findall(_INNERMOST_GROUP.sub("", attribute).partition(",")[2])
    else:
        paths = _PATH.findall(attribute)
        yield from paths if attribute.startswith("derive(") else paths[:1]
