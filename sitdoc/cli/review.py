"""`--review`: shows each doc beside its code, and asks what to do with it."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path
from textwrap import dedent, indent

from rich.console import Console
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from sitdoc.cli import console
from sitdoc.errors import FileError, Stopped
from sitdoc.results import Proposal, Status
from sitdoc.review import Offer
from sitdoc.syntax.definition import Kind
from sitdoc.syntax.source import with_plain_breaks

_SHOWN_LINES = 40
_THEME = "ansi_dark"
_DEFAULT_EDITOR = "notepad" if os.name == "nt" else "vi"


def ask(offer: Offer) -> Proposal:
    terminal, doc = Console(stderr=True, highlight=False), offer.doc
    members = ", with its members" if offer.definition.kind is Kind.TYPE else ""
    question = f"(a)ccept, (e)dit, (s)kip, (n)ever: skip for good{members}, (q)uit? "
    _show(terminal, offer, doc)
    while True:
        try:
            match terminal.input(Text(question, "bold")).strip().lower()[:1]:
                case "a":
                    return offer.accepted(doc)
                case "e":
                    # After a refusal, the next edit starts from the user's text.
                    doc = _edited(doc, offer.parsed.source.path.suffix)
                    return offer.accepted(doc) if doc else offer.skipped()
                case "s":
                    return offer.skipped()
                case "n":
                    return offer.marked()
                case "q":
                    break
        except FileError as error:
            console.error(str(error))
            _show(terminal, offer, doc)
        except (EOFError, KeyboardInterrupt):
            terminal.line()
            break
    raise Stopped("the review was ended before it")


def _show(terminal: Console, offer: Offer, doc: str) -> None:
    source, outcome = offer.parsed.source, offer.outcome
    heading = f"{console.place(source.path, outcome.line)}: {outcome.name}"
    terminal.line()
    terminal.rule(Text(console.printable(heading), "bold"), align="left")
    if outcome.status is Status.WITHHELD:
        terminal.print(Text(console.printable(f"Doubtful: {outcome.reason}"), "yellow"))
    elif outcome.confidence is not None:
        terminal.print(f"Confidence {outcome.confidence:.2f}")

    first, last = (source.line_number(offset) for offset in offer.definition.span)
    code = with_plain_breaks(source.code).decode(errors="replace")
    lexer = Syntax.guess_lexer(source.path.name)
    shown = (first, min(last, first + _SHOWN_LINES - 1))
    columns = Table.grid(padding=(0, 2), expand=True)
    columns.add_column(ratio=3)
    columns.add_column(ratio=2)
    columns.add_row(
        Syntax(
            _printable(code),
            lexer,
            theme=_THEME,
            line_numbers=True,
            line_range=shown,
            word_wrap=True,
        ),
        Text(_printable(dedent(doc)), "green", overflow="fold"),
    )
    terminal.print(columns)


def _printable(text: str) -> str:
    return "\n".join(map(console.printable, text.split("\n")))


def _edited(doc: str, suffix: str) -> str:
    """Open a doc in the user's editor, without its indentation, and return what they saved."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or _DEFAULT_EDITOR
    bare = dedent(doc)
    margin = doc[: len(doc.partition("\n")[0]) - len(bare.partition("\n")[0])]
    with tempfile.TemporaryDirectory(prefix="sitdoc-") as folder:
        file = Path(folder, f"doc{suffix}")
        file.write_text(f"{bare}\n", "utf-8", "surrogateescape")
        try:
            # On Windows a backslash is no escape, and only `which` finds the likes of `code.cmd`.
            program, *arguments = shlex.split(editor.replace(os.sep, "/"))
            subprocess.run([shutil.which(program) or program, *arguments, file], check=True)
            saved = file.read_text("utf-8-sig", "surrogateescape")
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise FileError(f"the editor `{editor}` failed: {error}") from error
    return indent(saved.strip(), margin)
