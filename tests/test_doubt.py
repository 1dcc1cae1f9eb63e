"""What is withheld, and what the model is and is not shown."""

import math

import pytest

from sitdoc.results import Status
from sitdoc.summarize.request import Draft, Part, Trust
from sitdoc.summarize.sentence import first_sentence, in_voice
from sitdoc.syntax.definition import Kind
from sitdoc.syntax.excerpt import raw_excerpt
from sitdoc.syntax.language import Voice
from tests.support import StandIn, annotate

CODE = "def save(rows, path):\n    path.write_text(to_csv(rows[:20]))\n"


class ByPart(StandIn):
    voices = (Part.DETAILED, Part.PLAIN)

    def __init__(self, **drafts):
        super().__init__()
        self.drafts = drafts

    def draft(self, requests):
        for index, request in enumerate(requests):
            yield index, [self.drafts.get(f.part, Draft("The thing.", 1)) for f in request.fields]


def run(tmp_path, model, code=CODE, **settings):
    path = tmp_path / "a.py"
    path.write_bytes(code.encode())
    (result,) = annotate(path, model=model, **{"min_confidence": None} | settings)
    return result.outcomes[0], path.read_text()


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("Write the rows with to_json.", "mentions to_json"),
        ("Write the first 200 rows.", "mentions 200"),
        ('Write the rows as "xml".', "mentions xml"),
        ("Return the saved rows.", "promises a result"),
        ("Save the rows and return the path.", "promises a result"),
        ("Yield each row.", "promises a yield"),
        ("Raise on a bad row.", "promises an exception"),
        ("Write the rows of the rows of the file.", "repeats"),
        ("Write the rows to", "cut off"),
        ("Write the rows and.", "cut off"),
    ],
)
def test_a_false_claim_is_withheld_unless_confidence_is_zero(tmp_path, reply, reason):
    outcome, code = run(tmp_path, StandIn(reply))
    assert (outcome.status, code) == (Status.WITHHELD, CODE)
    assert reason in outcome.reason
    assert run(tmp_path, StandIn(reply), min_confidence=0)[0].status is Status.WRITTEN


def test_confidence_decides_a_true_claim(tmp_path):
    reply = "Write the first 20 rows through to_csv."
    assert run(tmp_path, StandIn(reply, 0.4))[0].status is Status.WITHHELD
    assert reply in run(tmp_path, StandIn(reply, 0.4), min_confidence=0.3)[1]


def test_the_plain_voice_needs_more_confidence_than_the_detailed_one(tmp_path):
    model = ByPart(detailed=Draft("Save all.", 0.4), plain=Draft("Save rows.", 0.6))
    assert run(tmp_path, model)[0].status is Status.WITHHELD
    assert run(tmp_path, model, min_confidence=0.4)[0].draft == "Save all."


def test_a_field_that_names_alternatives_is_withheld(tmp_path):
    either = Draft("A path or a stream.", 1)
    _, code = run(tmp_path, ByPart(detailed=Draft("Save or skip rows.", 1), parameter=either))
    assert '"""Save or skip rows."""' in code


def test_a_doubtful_detailed_summary_gives_way_to_the_plain_one(tmp_path):
    plain = Draft("Save rows.", 0.9)
    assert (
        run(tmp_path, ByPart(detailed=Draft("Save all.", 0.6), plain=plain))[0].draft == "Save all."
    )
    assert (
        run(tmp_path, ByPart(detailed=Draft("Save all.", 0.1), plain=plain))[0].draft
        == "Save rows."
    )


def test_one_doubtful_field_leaves_the_summary_alone(tmp_path):
    _, code = run(tmp_path, ByPart(detailed=Draft("Save.", 1), parameter=Draft("A row_id.", 1)))
    assert '"""Save."""' in code


def test_a_summary_too_long_for_its_line_ends_where_the_model_would_best_stop(tmp_path):
    shorter = (
        Draft("Save the first.", 0.6),
        Draft("Save the first rows.", 0.8),
        Draft("S" * 40, 1),
    )
    long = Draft("Save the first rows to the path as text.", 1, shorter)
    assert run(tmp_path, ByPart(detailed=long), line_length=40)[0].draft == "Save the first rows."


@pytest.mark.parametrize(
    ("rules", "wraps"),
    [
        ('select = ["E", "DTZ"]', True),
        ('select = ["ALL"]\nignore = ["D"]', True),
        ('select = ["D"]\nignore = ["D205"]', True),
        ('extend-select = ["D"]', False),
        ('select = ["D205"]\nignore = ["D"]', False),
    ],
)
def test_a_summary_is_not_wrapped_where_ruff_would_fail_it(tmp_path, rules, wraps):
    (tmp_path / "ruff.toml").write_text(f"line-length = 40\n[lint]\n{rules}\n")
    long, short = Draft("Save the first rows to the path as text.", 1), Draft("Save rows.", 1)
    outcome, _ = run(tmp_path, ByPart(detailed=long, plain=short))
    assert outcome.draft == (long if wraps else short).text

    outcome, code = run(tmp_path, ByPart(detailed=long, plain=long))
    assert (code != CODE, "D205" not in outcome.reason) == (wraps, wraps)


@pytest.mark.parametrize(
    "line",
    [
        'password = "hunter2hunter"',
        'connect(api_key="hunter2hunter")',
        'url = "postgres://me:hunter2hunter@db/app"',
        'h = {"Authorization": "Bearer hunter2hunter"}',
        'use("ghp_hunter2hunter0000000")',
    ],
)
def test_the_model_never_sees_a_credential(tmp_path, line):
    run(tmp_path, model := StandIn(), f"def f():\n    {line}\n")
    assert line[:3] in model.asked[0].code.text
    assert "hunter2" not in repr(model.asked)


def test_the_input_ignores_docs_and_a_files_habits(tmp_path):
    plain = "class A:\n    def __init__(s):\n        def g(): return 1\n        s.a = g\n"
    run(tmp_path, first := StandIn(), plain)
    inner_docs = (tmp_path / "a.py").read_text().replace('    """Do the work."""\n', "", 1)
    for variant in (
        inner_docs,
        "\ufeff" + plain.replace("\n", "\r\n"),
        plain.replace("    ", "\t"),
    ):
        run(tmp_path, again := StandIn(), variant)
        assert again.asked[0] == first.asked[0]


def test_a_long_body_keeps_its_signature_head_and_exits(tmp_path):
    filler = "".join(f"    step_{n} = {n}\n" for n in range(2000))
    run(
        tmp_path,
        model := StandIn(),
        f"def f(a):\n{filler}    if a: raise Stop\n{filler}    return a\n",
    )
    text = model.asked[0].code.text
    assert text.startswith("def f(a):\n    step_0 = 0\n")
    assert "raise Stop\n    ...\n" in text
    assert text.endswith("return a")
    assert len(text) < 1400


@pytest.mark.parametrize(
    ("reply", "voice", "kind", "expected"),
    [
        ("parses it. Then more.", Voice.IMPERATIVE, Kind.FUNCTION, "Parse it."),
        ("Copy and push it", Voice.THIRD_PERSON, Kind.FUNCTION, "Copies and pushes it."),
        ("Match e.g. Words", Voice.NAME_FIRST, Kind.METHOD, "Len matches e.g. Words."),
        ("A stack.", Voice.NAME_FIRST, Kind.TYPE, "Len is a stack."),
        ("Cache of rows.", Voice.THIRD_PERSON, Kind.TYPE, "Cache of rows."),
    ],
)
def test_voices(reply, voice, kind, expected):
    assert in_voice(first_sentence(reply), voice, "Len", kind) == expected


def test_calibration_turns_the_heads_estimate_into_the_chance_of_truth(tmp_path):
    model = StandIn("Write the rows.", 0.25)
    # Twelve times the head's odds, which are one to three.
    model.trust = Trust(0.7, {"plain": (1, 0, math.log(12))})
    outcome, code = run(tmp_path, model)
    assert outcome.confidence == pytest.approx(0.8, abs=1e-5)
    assert '"""Write the rows."""' in code


def test_a_generator_is_not_said_to_return_a_list(tmp_path):
    code = "def each(rows):\n    yield from rows\n"
    assert "promises a list" in run(tmp_path, StandIn("Return a list of rows."), code)[0].reason
    assert run(tmp_path, StandIn("Yield the list's rows."), code)[0].status is Status.WRITTEN


def test_a_credential_at_the_cut_of_unparsable_code_is_hidden():
    code = b"(" * 880 + b' password = "hunter2hunter2hunter2"'
    assert "hunter" not in raw_excerpt(code).text
