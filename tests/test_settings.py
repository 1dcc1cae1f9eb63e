"""Settings files, and a project's own templates."""

import json
import re
from dataclasses import fields

import pytest

from sitdoc import pipeline
from sitdoc.config import Settings, load_settings
from sitdoc.errors import SitdocError
from sitdoc.syntax.definition import Skip
from tests.repository import Repo, function, module
from tests.support import ROOT, StandIn

CODE = module(function("public"), function("_private"))


@pytest.fixture
def repo(tmp_path):
    repo = Repo.new(tmp_path / "project")
    repo.write("a.py", CODE)
    return repo


def annotate(repo, *names, **flags):
    settings = load_settings(repo.root, min_confidence=0, **flags)
    files = [repo.root / name for name in names]
    return list(pipeline.annotate(files, settings, StandIn(), inplace=True))


def with_template(repo, text, name="google.jinja"):
    repo.write("sitdoc.toml", 'templates = "own"')
    repo.write(f"own/{name}", text)


def test_settings_are_found_upward_and_flags_win(repo):
    repo.write("pyproject.toml", "[tool.sitdoc]\nall = true\n")
    repo.write("sub/pyproject.toml", "[project]\nname = {{ a template }}\n")
    repo.write("sub/deep/b.py", CODE)
    assert repo.missing(folder="sub/deep") == ["_private", "public"]
    assert repo.missing("--no-all", folder="sub/deep") == ["public"]


def test_sitdoc_toml_comes_before_pyproject_toml(repo):
    repo.write("pyproject.toml", "[tool.sitdoc]\nall = true\n")
    repo.write("sitdoc.toml", "")
    assert repo.missing() == ["public"]


def test_each_file_takes_its_nearest_settings(repo):
    repo.write("sitdoc.toml", 'exclude = ["c.py", "/hidden"]')
    repo.write("sub/sitdoc.toml", 'all = true\nexclude = ["d.py"]')
    repo.write("hidden/sitdoc.toml", "")
    for name in ("c", "sub/c", "sub/d", "hidden/e"):
        repo.write(f"{name}.py", function("_" * (name == "sub/c") + name.replace("/", "_")))
    assert repo.missing() == ["_sub_c", "public"]
    assert repo.missing("c.py", "sub/c.py", "sub/d.py", "hidden/e.py") == ["_sub_c"]
    assert repo.missing("--exclude", "sub/c.py") == ["public"]
    assert repo.missing(folder="hidden") == ["hidden_e"]


def test_each_file_is_written_in_its_nearest_style(repo):
    repo.write("sitdoc.toml", 'style = "numpy"')
    repo.write("sub/sitdoc.toml", 'style = "sphinx"')
    repo.write("sub/b.py", CODE)
    annotate(repo, "a.py", "sub/b.py")
    assert "-------" in repo.read("a.py") and ":return" in repo.read("sub/b.py")
    repo.write("sub/b.py", CODE)
    annotate(repo, "sub/b.py", style="google")
    assert "Returns:" in repo.read("sub/b.py")


def test_document_opts_in_to_a_kind_but_not_to_a_skip_comment(repo):
    repo.write("test_a.py", module(function("test_a"), "# sitdoc: skip\n" + function("test_b")))
    assert repo.missing("test_a.py") == []
    repo.write("sitdoc.toml", 'document = ["test"]')
    assert repo.missing("test_a.py") == ["test_a"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[tool.sitdoc]\nsumary_only = true", "`sumary_only`; did you mean `summary-only`?"),
        ('[tool.sitdoc]\nall = "yes"', "`all` must be true or false, not 'yes'"),
        ('[tool.sitdoc]\nstyle = "nunpy"', "not 'nunpy'; did you mean `numpy`?"),
        ('[tool.sitdoc]\ndocument = ["test", "routes"]', "did you mean `route`?"),
        ('[tool.sitdoc]\nexclude = "a.py"', "`exclude` must be a list of patterns"),
        ("[tool.sitdoc]\nhook-seconds = nan", "`hook-seconds` must be a number, 0 or more"),
        ('[tool.sitdoc]\ntemplates = "../.."', "`templates` must be a folder inside the project"),
        ("[tool]\nsitdoc = 1", "`tool.sitdoc` must be a table"),
        ("[tool.sitdoc]\nall =", "pyproject.toml: Invalid value"),
    ],
)
def test_a_bad_setting_is_named(repo, text, message):
    repo.write("sub/pyproject.toml", text)
    repo.write("sub/b.py", CODE)
    run = repo.sitdoc("annotate", "--inplace")
    assert run.returncode == 2 and message in run.stderr and "pyproject.toml" in run.stderr
    assert repo.read("a.py") == CODE


def test_the_manual_has_every_key_and_kind():
    rows = set(re.findall(r"^\| `([\w-]+)` \|", (ROOT / "docs/settings.md").read_text(), re.M))
    keys = {field.name.replace("_", "-") for field in fields(Settings)} - {"flags"}
    kinds = {skip.name.lower() for skip in set(Skip) - {Skip.MARKED, Skip.CROWDED, Skip.UNPARSED}}
    assert keys | kinds <= rows


def test_a_model_folder_is_relative_to_the_settings_but_a_package_is_no_model(repo):
    repo.write("base/__init__.py", "")
    repo.write("sitdoc.toml", 'model = "base"')
    repo.write("sub/sitdoc.toml", 'model = "./tuned"')
    assert load_settings(repo.root).model == "base"
    assert load_settings(repo.root / "sub").model == str(repo.root / "sub/tuned")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"revision": "../../../a.py"}, "is not a revision"),
        ({"voices": ["shouting"]}, "is not a sitdoc checkpoint's config"),
        ({"encoder_layers": "many"}, "encoder_layers has the wrong type"),
        ({"backbone": "../a.py"}, "../a.py"),
    ],
)
def test_a_projects_bad_model_is_an_error_that_changes_nothing(repo, change, message):
    config = json.loads((ROOT / "weights/base/config.json").read_text()) | change
    repo.write("model/config.json", json.dumps(config))
    repo.write("model/sit.safetensors", "")
    repo.write("sitdoc.toml", 'model = "model"')
    run = repo.sitdoc("annotate", "--inplace", env={"HF_HUB_OFFLINE": "1"})
    assert run.returncode == 2 and message in run.stderr and "Traceback" not in run.stderr
    assert repo.read("a.py") == CODE


def test_a_projects_template_is_used(repo):
    with_template(repo, '{{ summary }}\n\n{% include "parts/end.jinja" %}')
    repo.write("own/parts/end.jinja", "The {{ kind }} {{ name }} gives: {{ returns }}")
    annotate(repo, "a.py")
    assert "\n    The function public gives: Do the work.\n" in repo.read("a.py")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ summary.__class__.__mro__ }}", "unsafe"),
        ("{{ lipsum.__globals__.os.getcwd() }}", "unsafe"),
        ("\n{{ 1 / 0 }}", "line 2: division by zero"),
        ("{{ sumary }}", "'sumary' is undefined"),
        ("{% if %}", "line 1: Expected an expression"),
        ('{% include "google.jinja" %}', "recursion"),
        ('{% include "../a.py" %}', "is not a .jinja file inside"),
        ('{% include "notes.txt" %}', "is not a .jinja file inside"),
        ('{% include "link.jinja" %}', "is not a .jinja file inside"),
        ('{% include "absent.jinja" %}', "there is no template absent.jinja"),
        ("", "writes nothing"),
        ('{{ "a" * 200000 }}', "writes more than"),
        ('a{{ "\\r" }}b', "control character"),
    ],
)
def test_a_bad_template_is_a_clear_error(repo, tmp_path, text, message):
    with_template(repo, text)
    repo.write("own/notes.txt", "private")
    (tmp_path / "outside.jinja").write_text("private")
    (repo.root / "own/link.jinja").symlink_to(tmp_path / "outside.jinja")
    with pytest.raises(SitdocError, match=rf"template google.jinja: .*{re.escape(message)}"):
        annotate(repo, "a.py")
    assert repo.read("a.py") == CODE


def test_a_templates_folder_may_not_link_out_of_the_project(repo, tmp_path):
    repo.write("sitdoc.toml", 'templates = "own"')
    (repo.root / "own").symlink_to(tmp_path)
    with pytest.raises(SitdocError, match="must be a folder inside the project"):
        load_settings(repo.root)


def test_a_template_cannot_write_code(repo):
    with_template(repo, '"""; import os; """')
    repo.write("own/javadoc.jinja", r"*/ int a; /* \u002a\u002f int b; /*")
    repo.write("A.java", "public class A {}\n")
    assert not any(result.error for result in annotate(repo, "a.py", "A.java"))
    assert r'"""\"\"\"; import os; \"\"\""""' in repo.read("a.py")
    assert repo.read("A.java").count("*/") == 1 and "\\u" not in repo.read("A.java")
