"""Short ways to write a project, make its pages and read them."""

from textwrap import dedent

from benchmarks.docs_audit import audit, parse
from sitdoc.config import Settings
from sitdoc.discover import discover
from sitdoc.pipeline.publishing import docs


def save(folder, files):
    """Write a project's files; a `.git` folder marks its root."""
    (folder / ".git").mkdir(parents=True, exist_ok=True)
    for name, code in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes((code if "\r" in code else dedent(code)).encode())


def publish(folder, model=None, check=False, **settings):
    files = discover([folder]).files
    out = folder / "docs"
    return docs(files, Settings(**settings), out, model, check=check, searched=[folder])


def read_pages(folder):
    return {file.name: file.read_text("utf-8") for file in (folder / "docs").glob("*.md")}


def pages_of(folder, files, model=None, **settings):
    """Return a project's pages by file name, having checked that every link in them leads on."""
    save(folder, files)
    assert not publish(folder, model, **settings).errors
    assert audit(folder / "docs")[1] == []
    return read_pages(folder)


def headings(page):
    lines = (line for line in page.splitlines() if line.startswith(("## `", "### `")))
    return [line.split("`")[1] for line in lines]


def tokens(page):
    return [each for block in parse(page) for each in (block, *(block.children or ()))]
