"""What a Ruby class inherits from other files, which by custom are named after their classes."""

import re
from pathlib import Path

from sitdoc.syntax import neighbours

_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_METHOD = re.compile(r"^[ \t]*def ((?:self\.)?\w+[?!=]?)", re.MULTILINE)


def file_stem(constant: str) -> str:
    """Return `net/http_server` for `Net::HTTPServer`."""
    return _WORD_START.sub("_", constant).lower().replace("::", "/").strip("/")


def methods_of(superclass: str, heir: Path, depth: int) -> frozenset[str]:
    """Return a superclass's methods, looking up to `depth` folders above the heir."""
    if re.fullmatch(r"[\w:]+", superclass):
        heir = heir.absolute()
        for folder in heir.parents[: depth + 1]:
            own_file = folder / f"{file_stem(superclass)}.rb"
            # A small class is often declared in the file of the namespace that it belongs to.
            for file, nested in ((own_file, ""), (Path(f"{folder}.rb"), superclass)):
                methods = _methods_in(file, nested)
                if methods is not None and file != heir:
                    return methods
    return frozenset()


@neighbours.until_modified
def _methods_in(file: Path, nested: str) -> frozenset[str] | None:
    """Return the methods in a file, or those of its class `nested` if it declares one."""
    if (code := neighbours.text(file)) is None:
        return None
    if nested:
        header = re.search(rf"^([ \t]*)class {nested}(?![\w:])[^;\n]*$", code, re.MULTILINE)
        if not header:
            return None
        code = code[header.end() :].partition(f"\n{header[1]}end")[0]
    return frozenset(_METHOD.findall(code))
