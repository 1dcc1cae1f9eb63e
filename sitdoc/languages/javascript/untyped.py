"""JavaScript's parameters, whose docs a type checker takes for their declaration.

TypeScript lets callers leave out any argument of a JavaScript function until the function has a
`@param` tag. From then on, each parameter that is not written as `[optional]` is required.
"""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from tree_sitter import Node

from sitdoc.languages.javascript.reader import EcmaScriptReader
from sitdoc.syntax import neighbours
from sitdoc.syntax.definition import Kind, Parameter, Signature
from sitdoc.syntax.sites import Site
from sitdoc.syntax.tree import code_children

_MAX_CALLEE_NODES = 7  # as in `a.b.c`
_OMISSIBLE = ("assignment_pattern", "rest_pattern")
# Outside a string, a slash starts a comment.
_READS_JAVASCRIPT = re.compile(rb'^(?:[^/"\n]|"[^"\n]*")*?"(check|allow)Js"\s*:\s*true', re.M)


class JavaScriptReader(EcmaScriptReader):
    def parameters(self, site: Site) -> Iterator[Parameter]:
        nodes, required = self.declared_parameters(site), self._required_count(site)
        for index, node in enumerate(nodes):
            is_rest = node.type == "rest_pattern"
            name = code_children(node)[0] if node.type in _OMISSIBLE else node
            if name.type == "identifier":
                optional = index >= required and not is_rest
                yield Parameter(self.text(name), "..." if is_rest else "", optional=optional)

    def signature(self, site: Site) -> Signature:
        signature = super().signature(site)
        if signature.parameters and self._is_type_checked and not self.doc(site):
            # A caller in another file may leave any of them out, so write the summary alone.
            return Signature(takes_more=True, uncertain=True)
        return signature

    def _required_count(self, site: Site) -> int:
        """Count the parameters up to the last that nothing shows to be optional."""
        nodes, passed = self.declared_parameters(site), self._fewest_arguments(site)
        tested = set(map(self.text, site.captures["tested"]))

        def is_required(index: int, node: Node) -> bool:
            if node.type != "identifier":
                return node.type not in _OMISSIBLE
            return self.text(node) not in tested and (passed is None or index < passed)

        return max((i + 1 for i, node in enumerate(nodes) if is_required(i, node)), default=0)

    def _fewest_arguments(self, site: Site) -> int | None:
        """Return the fewest arguments that this file passes to a function, if it calls it."""
        name, scope, kind = self.name(site), self.scope(site), self.kind(site)
        if kind is Kind.CONSTRUCTOR:
            callees = list(scope[-1:])
        else:
            callees = [f"this.{name}" if kind is Kind.METHOD else name, ".".join((*scope, name))]
        return min((self._calls[each] for each in callees if each in self._calls), default=None)

    @cached_property
    def _calls(self) -> dict[str, int]:
        fewest: dict[str, int] = {}
        for call in self.captures["call"]:
            callee, passed = code_children(call)[0], call.child_by_field_name("arguments")
            arguments = code_children(passed)
            is_countable = not passed or passed.type == "arguments"
            # Reading the text of every link in a long chain of calls would take quadratic time.
            is_plain = callee.descendant_count <= _MAX_CALLEE_NODES
            if is_plain and is_countable and all(a.type != "spread_element" for a in arguments):
                name = self.text(callee)
                fewest[name] = min(len(arguments), fewest.get(name, len(arguments)))
        return fewest

    @cached_property
    def _is_type_checked(self) -> bool:
        opted_in = any("@ts-check" in self.text(comment) for comment in self.opening_comments())
        return opted_in or _project_checks_javascript(self.source.path.absolute().parent)


@neighbours.remembered
@neighbours.watched
def _project_checks_javascript(folder: Path) -> bool:
    configs = (path for path in folder.glob("[jt]sconfig*.json") if os.access(path, os.R_OK))
    if any(_READS_JAVASCRIPT.search(path.read_bytes()) for path in configs if path.is_file()):
        return True
    is_top = folder == folder.parent or (folder / ".git").exists()
    return not is_top and _project_checks_javascript(folder.parent)
