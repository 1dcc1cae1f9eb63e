"""Finds and runs Jinja templates. A project's own are searched first, and are not trusted."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from traceback import extract_tb
from typing import TYPE_CHECKING

from sitdoc.errors import SitdocError

# Jinja is loaded when something is first rendered, so that `check` starts without it.
if TYPE_CHECKING:
    from jinja2 import Environment

# With this before its name, a project's template can extend the one that it replaces.
_BUILT_IN = "sitdoc/"


def new_environment(own_templates: Path | None) -> "Environment":
    from jinja2 import Environment, FunctionLoader, StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    folders = [Path(str(f)) for f in (own_templates, resources.files("sitdoc.templates")) if f]
    # The sandbox doubles the time that rendering takes.
    return (ImmutableSandboxedEnvironment if own_templates else Environment)(
        loader=FunctionLoader(lambda name: _template(name, folders)),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


@contextmanager
def blaming(template: str) -> Iterator[None]:
    """Explain a template's failure. It is a program, and can fail in any way."""
    try:
        yield
    except Exception as error:
        raise SitdocError(f"template {template}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    lines = [f.lineno for f in extract_tb(error.__traceback__) if f.filename.endswith(".jinja")]
    message = str(error).partition("\n")[0] or type(error).__name__
    return f"line {lines[-1]}: {message}" if lines else message


def _template(name: str, folders: list[Path]) -> tuple[str, str, None]:
    """Find a template's text. A cloned project must not read other files into its docs."""
    if name.startswith(_BUILT_IN):
        name, folders = name.removeprefix(_BUILT_IN), folders[-1:]
    for folder in folders:
        if (file := (folder / name).resolve()).is_file():
            if file.suffix != ".jinja" or not file.is_relative_to(folder.resolve()):
                raise ValueError(f"{name} is not a .jinja file inside {folder}")
            return file.read_text("utf-8-sig"), str(file), None
    raise ValueError(f"there is no template {name}")
