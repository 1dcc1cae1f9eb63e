"""The job summary: a headline and one table."""

import os
from collections.abc import Sequence
from html import escape
from pathlib import Path

from sitdoc.cli.console import printable

# GitHub drops a step's whole summary if it is over 1 MiB.
_MAX_TABLE_BYTES = 1_000_000


def summarize(headline: str, columns: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Write the summary; the log holds the same rows, also those that do not fit."""
    print(headline)
    lines, size = [], 0
    for row in rows:
        print(printable("  ".join(row)))
        line = _row("td", row)
        if (size := size + len(line.encode()) + 1) <= _MAX_TABLE_BYTES:
            lines.append(line)

    # Inside a block of HTML, nothing is read as Markdown.
    blocks = ["### sitdoc", f"<p>{_text(headline)}</p>"]
    if rows:
        blocks.append("\n".join(["<table>", _row("th", columns), *lines, "</table>"]))
    if left_out := len(rows) - len(lines):
        blocks.append(f"{left_out} more rows do not fit here. The step's log has them all.")
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("a", encoding="utf-8") as file:
        file.write("\n\n".join(blocks) + "\n")


def _row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{_text(cell)}</{tag}>' for cell in cells)}</tr>"


def _text(text: str) -> str:
    return escape(printable(text), quote=False)
