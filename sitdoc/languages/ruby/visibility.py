"""What the statements of a Ruby class say about the definitions in it."""

import re
from collections import defaultdict

from tree_sitter import Node

from sitdoc.syntax.reader import Reader
from sitdoc.syntax.sites import Role, Site
from sitdoc.syntax.tree import code_children, count_before

_ALWAYS_PRIVATE = re.compile(r"initialize_(?:copy|dup|clone)|respond_to_missing\?")


class Visibility:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        # For a class and a name, the calls that name it, such as `private :name`, in order.
        self._calls: dict[tuple[Site | None, str], list[str]] = defaultdict(list)
        for site in reader.sites:
            if site.role is Role.FUNCTION:
                self._calls[site.parent, reader.name(site)].append("def")
            for call in site.captures["declaration"]:
                for argument in code_children(call.child_by_field_name("arguments")):
                    name = reader.text(argument.child_by_field_name("name") or argument)
                    self._calls[site, name.strip(":'\"")].append(self._callee(call))
        inside = {switch for site in reader.sites for switch in site.captures["switch"]}
        self._top_switches = [each for each in reader.captures["switch"] if each not in inside]

    def is_private(self, site: Site) -> bool:
        """Tell whether a definition is private or protected in its own class."""
        name = self.reader.name(site)
        calls = self._calls.get((site.parent, name), [])
        if site.role is not Role.FUNCTION:
            return "private_constant" in calls
        if site.node.type == "singleton_method":
            return "private_class_method" in calls
        if name == "initialize":
            return False
        levels = [call for call in calls if call in ("private", "protected", "public")]
        level = levels[-1] if levels else self._section(site)
        return level in ("private", "protected") or bool(_ALWAYS_PRIVATE.fullmatch(name))

    def has_getter(self, setter: Site) -> bool:
        calls = self._calls.get((setter.parent, self.reader.name(setter).removesuffix("=")), [])
        return any(call in ("def", "attr", "attr_reader") for call in calls)

    def is_switched_off(self, site: Site) -> bool:
        """Tell whether `:stopdoc:` or `:enddoc:` is in force, which ends with its class."""
        switches = site.parent.captures["switch"] if site.parent else self._top_switches
        index = count_before(switches, site.node.start_byte)
        return index > 0 and ":startdoc:" not in self.reader.text(switches[index - 1])

    def _section(self, site: Site) -> str:
        """Return the bare `private` or the like that a method stands under."""
        sections = site.parent.captures["section"] if site.parent else []
        for index in reversed(range(count_before(sections, site.node.start_byte))):
            # One in a block, such as `class_methods do`, ends with that block.
            body = sections[index].parent
            if body and body.end_byte >= site.node.end_byte:
                return self.reader.text(sections[index])
        return "public"

    def _callee(self, call: Node) -> str:
        return self.reader.text(call.child_by_field_name("method"))
