"""Gives a file's last function a one-line docstring. Arguments: BACKBONE DTYPE FILE"""

import ast
import sys
from pathlib import Path

from batched import Summarizer

if __name__ == "__main__":
    backbone, dtype, name = sys.argv[1:]
    source = Path(name).read_text("utf-8")
    function, lines = ast.parse(source).body[-1], source.split("\n")
    summarizer = Summarizer(backbone, dtype)
    prompt = summarizer.prompter.prompt(ast.get_source_segment(source, function))
    (summary,) = summarizer.summaries([prompt])
    first = function.body[0]
    lines.insert(first.lineno - 1, " " * first.col_offset + repr(summary))
    Path(name).write_text("\n".join(lines), "utf-8")
