"""Every awkward file in `cases/` gives its stated outcome. See `cases/README.md`."""

import json

import pytest

from sitdoc.docstrings.patch import patch
from sitdoc.docstrings.read import read_doc
from sitdoc.languages import language_of
from sitdoc.summarize.request import Part
from tests.support import CASES, StandIn, annotate, copy_case, definitions, git

ALL_CASES = json.loads((CASES / "cases.json").read_bytes())
each_case = pytest.mark.parametrize("case", ALL_CASES, ids=lambda case: case["file"])


def stand_in(case):
    return StandIn(case.get("reply", StandIn.reply))


@each_case
def test_case_gives_its_outcome(case, tmp_path):
    path = copy_case(case["file"], tmp_path)
    original = path.read_bytes()
    if case.get("valid") is False:
        (result,) = annotate(path)
        assert result.error.line
        assert path.read_bytes() == original
        return

    before, model = definitions(path), stand_in(case)
    (result,) = annotate(path, model=model)
    after = definitions(path)

    assert result.error is None
    for name in case["documented"]:
        assert before[name].doc is None, name
        assert after[name].doc is not None, name
    for name in set(case["untouched"]) & set(after):
        assert (before[name].doc and before[name].doc.text) == (
            after[name].doc and after[name].doc.text
        ), name
    if case.get("unchanged"):
        assert path.read_bytes() == original
        assert not model.asked

    def listed(name):
        return [entry.field for entry in read_doc(after[name].doc, language_of(path).name).entries]

    for name, labels in case.get("params", {}).items():
        named = [f.name for f in listed(name) if f.part in (Part.TYPE_PARAMETER, Part.PARAMETER)]
        assert named == [label.strip("*&$.<>") for label in labels], name
    for name, sections in case.get("sections", {}).items():
        parts = {field.part for field in listed(name)}
        assert {section: section in parts for section in sections} == sections, name

    written = path.read_bytes()
    annotate(path, model=model)
    assert path.read_bytes() == written


@each_case
def test_git_applies_the_patch_to_the_same_effect(case, tmp_path):
    path = copy_case(case["file"], tmp_path)
    original = path.read_bytes()
    (result,) = annotate(path, model=stand_in(case), inplace=False)
    assert path.read_bytes() == original

    if change := result.change:
        git("apply", cwd=tmp_path, input=patch(path.name, change.source, change.edits, change.new))
        assert path.read_bytes() == change.new
