"""`sitdoc docs`: the folder that it keeps, and the summaries that it keeps there."""

import json
import shutil

import pytest

from tests.pages import pages_of, publish, read_pages, save
from tests.support import StandIn, git, sitdoc

PROJECT = {
    "shop/__init__.py": '"""A shop."""\nfrom ._tax import rate',
    "shop/_tax.py": "def rate():\n    return 1",
    "shop/cart.py": 'from .stock import count\ndef add():\n    """See :func:`count`."""',
    "shop/stock.py": "def count():\n    return 2",
}


@pytest.fixture
def project(tmp_path):
    save(tmp_path, PROJECT)
    assert run(tmp_path).returncode == 0
    return tmp_path


def run(folder, *arguments, **options):
    return sitdoc("docs", "--out", "docs", "--no-model", *arguments, cwd=folder, **options)


def contents(folder):
    return {file.name: file.read_bytes() for file in (folder / "docs").iterdir()}


def test_the_code_is_neither_run_nor_edited_and_torch_is_not_loaded(tmp_path):
    code = "open('ran', 'w')\ndef f(): ...\n"
    save(tmp_path, {"a.py": code})
    imports = run(tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "sitdoc.pages" in imports
    assert not any(name in imports for name in ("torch", "huggingface", "sitdoc.nn"))
    assert {file.name for file in tmp_path.iterdir()} == {".git", "a.py", "docs"}
    assert (tmp_path / "a.py").read_text() == code


def test_check_reports_stale_pages_and_writes_nothing(project):
    assert run(project, "--check").returncode == 0
    before = contents(project)
    save(project, {"shop/stock.py": "def count(kind):\n    return 2"})
    checked = run(project, "--check")
    assert (checked.returncode, checked.stdout.split()[0]) == (1, b"docs/shop.stock.md:")
    assert contents(project) == before


def test_pages_checked_out_with_crlf_are_still_current_and_still_updated(project):
    for name, saved in contents(project).items():
        (project / "docs" / name).write_bytes(saved.replace(b"\n", b"\r\n"))
    assert run(project, "--check").returncode == 0
    save(project, {"shop/stock.py": "def count(kind): ..."})
    run(project)
    assert "count(kind)" in read_pages(project)["shop.stock.md"]


@pytest.mark.parametrize("theirs", ["index.md", "README.md", "Index.mdx"])
def test_a_users_file_keeps_its_name(tmp_path, theirs):
    save(tmp_path, PROJECT | {f"docs/{theirs}": "Mine."})
    result = run(tmp_path)
    assert result.returncode == 0
    assert f"docs/{theirs}: left alone" in result.stderr
    assert (tmp_path / "docs" / theirs).read_text() == "Mine."
    assert "[API reference](index-api.md)" in read_pages(tmp_path)["shop.md"]
    assert run(tmp_path, "--check").returncode == 0

    (tmp_path / "docs" / theirs).unlink()
    run(tmp_path)
    assert [name for name in read_pages(tmp_path) if "index" in name] == ["index.md"]


def test_an_edited_or_copied_page_is_neither_overwritten_nor_deleted(project):
    page, copy = project / "docs/shop.stock.md", project / "docs/kept.md"
    shutil.copyfile(page, copy)
    page.write_text(edited := page.read_text().replace("count", "My count", 1))
    assert run(project).returncode == 0
    assert "(shop.stock-api.md#count)" in read_pages(project)["shop.cart.md"]
    (project / "shop/stock.py").unlink()
    run(project)
    assert (page.read_text(), copy.exists()) == (edited, True)
    assert "shop.stock-api.md" not in read_pages(project)


def test_a_link_in_a_pages_place_is_not_written_through(tmp_path):
    save(tmp_path, PROJECT | {"docs/other.txt": "Mine."})
    (tmp_path / "docs/shop.md").symlink_to("other.txt")
    assert run(tmp_path).returncode == 0
    assert (tmp_path / "docs/other.txt").read_text() == "Mine."


def test_narrower_paths_change_nothing_else(project):
    before = contents(project)
    assert run(project, "shop/cart.py").returncode == 0
    assert contents(project) == before


@pytest.mark.parametrize("how", ["deleted", "excluded", "ignored"])
def test_a_page_goes_with_its_source(project, how):
    if how == "deleted":
        (project / "shop/stock.py").unlink()
    save(project, {".gitignore": "stock.py"} if how == "ignored" else {})
    result = run(project, *["--exclude", "stock.py"] * (how == "excluded"))
    assert result.stdout.split() == [b"docs/shop.stock.md:", b"removed"]
    assert "stock" not in "".join(read_pages(project).values())
    assert "See `count()`." in read_pages(project)["shop.cart.md"]


@pytest.mark.parametrize(("broken", "page"), [("stock", "shop.stock.md"), ("_tax", "shop.md")])
def test_a_file_that_fails_to_parse_keeps_its_page(project, broken, page):
    before = read_pages(project)
    save(project, {f"shop/{broken}.py": "def (", "shop/new.py": "def fresh(): ..."})
    result = run(project)
    assert (result.returncode, f"shop/{broken}.py:1" in result.stderr) == (2, True)
    after = read_pages(project)
    assert after[page] == before[page]
    assert f"({page})" in after["index.md"]
    assert "shop.new.md" in after


def test_code_that_the_grammar_cannot_read_keeps_its_page(tmp_path):
    before = pages_of(tmp_path, {"a.go": "package a\n\nfunc F() {}\n"})
    assert pages_of(tmp_path, {"a.go": "package a\n\n)) {{{\n"}) == before


def test_names_that_differ_by_case_do_not_collide(tmp_path):
    pages = pages_of(tmp_path, {"a/Box.js": "function f() {}", "a/box.py": "def g(): ..."})
    assert len({name.lower() for name in pages}) == 3


def test_bad_input_is_explained(project):
    (project / "docs/.sitdoc.json").write_text("<<<<<<< ours")
    result = run(project)
    assert (result.returncode, ".sitdoc.json cannot be read" in result.stderr) == (2, True)
    result = sitdoc("docs", "--no-model", "--out", "shop/cart.py", cwd=project)
    assert (result.returncode, "is not a folder" in result.stderr) == (2, True)
    result = run(project, "--min-confidence", "nan")
    assert (result.returncode, "nan is not a number" in result.stderr) == (2, True)


def test_settings_give_source_links_and_templates(project):
    settings = 'source-url = "https://host.test/r"\ntemplates = "mine"'
    footer = "{% extends 'sitdoc/pages/module.md.jinja' %}{% block footer %}\n\nBye.{% endblock %}"
    save(project, {"sitdoc.toml": settings, "mine/pages/module.md.jinja": footer})
    assert run(project).returncode == 0
    assert "(https://host.test/r/shop/_tax.py#L1)" in read_pages(project)["shop.md"]
    assert "\n\nBye.\n" in read_pages(project)["shop.md"]

    save(project, {"mine/pages/index.md.jinja": "{{ nothing }}"})
    result = run(project)
    assert (result.returncode, "pages/index.md.jinja: line 1" in result.stderr) == (2, True)


def test_summaries_are_marked_kept_and_asked_for_only_when_code_changes(tmp_path):
    first = StandIn("Give one.")
    assert "Give one. *(generated)*" in pages_of(tmp_path, PROJECT, first)["shop.md"]
    assert len(first.asked) == 2

    moved = {"shop/_tax.py": "\n\ndef rate():\r\n\r\n    return 1\r\n"}
    changed = {"shop/stock.py": "def count():\n    return 3"}
    save(tmp_path, moved | changed)
    assert run(tmp_path, "--check").returncode == 1
    second = StandIn("Give three.")
    publish(tmp_path, second)
    assert [request.code.text for request in second.asked] == list(changed.values())
    assert "Give one." in read_pages(tmp_path)["shop.md"]
    assert "Give three." in read_pages(tmp_path)["shop.stock.md"]


def test_a_clone_gets_the_same_files_without_the_model(tmp_path):
    pages_of(tmp_path / "here", PROJECT, StandIn())
    clone = shutil.copytree(tmp_path / "here", tmp_path / "far" / "clone")
    assert sitdoc("docs", "--out", "docs", "--check", cwd=clone).returncode == 0
    for page in (clone / "docs").glob("*.md"):
        page.unlink()
    assert sitdoc("docs", "--out", "docs", "--model", "./absent", cwd=clone).returncode == 0
    assert contents(clone) == contents(tmp_path / "here")


@pytest.mark.parametrize("model", [StandIn(confidence=0.1), StandIn("Call `missing_name`.")])
def test_a_withheld_summary_is_remembered(tmp_path, model):
    assert "generated" not in "".join(pages_of(tmp_path, PROJECT, model).values())
    surer = StandIn()
    publish(tmp_path, surer)
    assert not surer.asked
    assert run(tmp_path, "--check").returncode == 0

    save(tmp_path, {"shop/stock.py": "def count():\n    return 3"})
    assert run(tmp_path, "--check").returncode == 1
    assert publish(tmp_path, model, min_confidence=0).generated == 2


def test_the_model_is_not_asked_where_a_doc_exists_or_a_mark_forbids(tmp_path):
    code = '''
        class Base:
            """A base."""
            def __init__(self): ...
            def run(self):
                """Run."""
        class Heir(Base):  # sitdoc: skip
            def run(self): ...
            def __len__(self): ...
        @click.command()
        def main(): ...
    '''
    model = StandIn()
    pages_of(tmp_path, {"a.py": code}, model)
    assert ["def main" in request.code.text for request in model.asked] == [True]


def test_the_real_model_writes_a_summary(tmp_path):
    save(tmp_path, {"a.py": "def count_words(text):\n    return len(text.split())\n"})
    result = sitdoc("docs", "--out", "docs", "--model", "base", "--min-confidence", 0, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    (summary,) = (line for line in read_pages(tmp_path)["a.md"].split("\n") if "*(gen" in line)
    assert "word" in summary


def test_since_adds_changed_files_and_loses_no_page(project):
    git("init", cwd=project)
    git("add", ".", cwd=project)
    git("commit", "-m", "Start", cwd=project)
    before = contents(project).keys()
    save(project, {"shop/till.py": "def ring(): ..."})
    assert run(project, "--since", "HEAD").returncode == 0
    assert contents(project).keys() == before | {"shop.till.md"}


def test_a_broken_file_loses_nothing_that_it_handed_on(tmp_path):
    files = {
        "p/__init__.py": "from ._between import rate",
        "p/_between.py": "from ._tax import rate",
        "p/_tax.py": "def rate():\n    return 1",
    }
    before = pages_of(tmp_path, files, StandIn("Give one."))
    save(tmp_path, {"p/_between.py": "def ("})
    assert publish(tmp_path).errors
    assert read_pages(tmp_path) == before
    assert pages_of(tmp_path, files) == before


def edit_record(project, **changes):
    file = project / "docs/.sitdoc.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def test_an_edited_record_reaches_nothing_outside_the_project(tmp_path):
    project = tmp_path / "clone"
    before = pages_of(project, PROJECT)
    (tmp_path / "mine.py").write_text("def private_plan(): ...")
    (tmp_path / "mine.md").write_text("Mine.")
    listed = {"title": 1, "language": [], "summary": None, "sources": []}
    edit_record(
        project,
        index=[],
        pages={"../../mine.md": listed, ".sitdoc.json": listed},
        summaries={"../../mine.py": {}, "../..": {}},
    )
    result = run(project)
    assert (result.returncode, "outside the project" in result.stderr) == (2, True)
    assert (result.stdout, read_pages(project)) == (b"", before)
    assert (tmp_path / "mine.md").read_text() == "Mine."


def test_the_name_of_a_clone_changes_no_page(tmp_path):
    save(tmp_path / "shop", PROJECT)
    sitdoc("docs", "--no-model", "--out", ".", cwd=tmp_path / "shop")
    other = (tmp_path / "shop").rename(tmp_path / "other")
    assert sitdoc("docs", "--check", "--out", ".", cwd=other).returncode == 0
