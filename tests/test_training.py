"""`sitdoc train` and `sitdoc eval`, and the targets and scores behind them."""

import json
import re
from itertools import chain
from pathlib import Path

import pytest
import torch

from sitdoc import pipeline
from sitdoc.summarize.request import Field, Part, fields_of, request_for
from sitdoc.training import corpus
from sitdoc.training.authors import author_targets
from sitdoc.training.corruption import corrupted
from sitdoc.training.examples import Sentence
from sitdoc.training.losses import Scored, loss_of
from sitdoc.training.metrics import bleu, name_as_words, rouge_l
from sitdoc.training.packages import Package, pinned_packages
from sitdoc.training.rows import Judgement, judged_drafts, model_labels, read_rows
from tests.support import sitdoc

DOCUMENTED = '''
def add(a, b):
    """Adds the two values."""
    return a + b
'''


@pytest.fixture
def built(tmp_path, monkeypatch):
    """A corpus of two tiny packages that share a function."""
    sources = {
        "train": DOCUMENTED + DOCUMENTED.replace("add", "plus"),
        "validation": DOCUMENTED,
    }
    for split, code in sources.items():
        (tmp_path / f"{split}-1").mkdir()
        (tmp_path / f"{split}-1/sums.py").write_text(code)
    packages = [Package(split, "1", "pypi", "python", "MIT", split) for split in sources]
    monkeypatch.setattr(corpus, "pinned_packages", lambda: packages)
    corpus.build_corpus(tmp_path / "corpus", tmp_path, lambda done, total: None)
    return tmp_path / "corpus"


def test_the_corpus_drops_from_training_what_is_held_out(built):
    (row,) = read_rows(built / "train.jsonl")
    assert row.key == ("train", "1", "sums.py", "plus")
    assert row.request.code.text == "def plus(a, b):\n    return a + b"
    assert row.targets == {Field(Part.PLAIN): "Add the two values."}


def test_training_learns_and_resumes_with_or_without_its_optimizer(built, tmp_path):
    def train(out, steps, *more):
        run = sitdoc(
            "train", "--corpus", built, "--out", out, "--steps", steps, *more, cwd=tmp_path
        )
        assert run.returncode == 0, run.stderr
        progress = json.loads((tmp_path / out / "config.json").read_text())["training"]
        assert (progress["steps"], progress["examples"]) == (steps, steps)
        return run.stderr, float(re.search(rb"[\d.]+$", run.stdout)[0])

    _, early_loss = train("own", 1)
    messages, later_loss = train("own", 6)
    assert "from step 1" in messages
    assert later_loss < early_loss
    assert "from step 6" in train("next", 7, "--model", "own")[0]


def test_eval_gives_every_row_a_line_in_its_voice(tmp_path):
    rows = [
        ("python", "add", "def add(a, b):\n    return a + b"),
        ("go", "Len", "func (s Stack) Len() int {\n\treturn len(s.items)\n}"),
        ("java", "size", "int size() {\n  return items.length;\n}"),
        ("javascript", "", "function (n) { return n * 2 }"),
        ("php", "torn", "}{ not code \ud800"),
        ("ruby", "long", "def long\n" + "  puts 1\n" * 20_000 + "end"),
    ]
    records = (
        json.dumps({"language": language, "name": name, "code": code, "reference": "Add it ."})
        for language, name, code in rows
    )
    (tmp_path / "rows.jsonl").write_text("\r\n".join(records), "utf-8-sig")

    run = sitdoc("eval", "rows.jsonl", "--model", "base", "--predictions", "out", cwd=tmp_path)

    lines = (tmp_path / "out").read_text().splitlines()
    assert len(lines) == len(rows)
    assert all(lines)
    assert lines[1].startswith("Len ")
    assert lines[2].split()[0].endswith("s")
    assert re.search(rf"python +{bleu(lines[0], 'Add it .'):.2f} ", run.stdout.decode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [("{", "rows.jsonl:1"), ('{"language": "go"}', "`code`"), ("", "no rows")],
)
def test_eval_names_what_is_wrong_with_its_rows(tmp_path, content, cause):
    (tmp_path / "rows.jsonl").write_text(content)
    run = sitdoc("eval", "rows.jsonl", cwd=tmp_path)
    assert run.returncode == 2
    assert cause in run.stderr


def test_scores_match_values_worked_out_by_hand():
    assert bleu("Return the size.", "return the size .") == pytest.approx(100)
    # Precisions 3/3, 2/3, 1/2 and 1/1 once smoothed; brevity exp(1 - 5/4).
    assert bleu("a b d", "a b c d") == pytest.approx(100 * (1 / 3) ** 0.25 * 0.7788, abs=0.01)
    assert bleu("x", "y") == bleu("", "y") == 0
    assert rouge_l("a b d", "a b c d") == pytest.approx(600 / 7)
    assert name_as_words("_parseHTTPDate_fast") == "parse http date fast."


@pytest.mark.parametrize(
    ("doc", "target"),
    [
        ("Returns the :class:`~a.Row` count.\n\nMore.", "Return the Row count."),
        ("Count the rows, like `tally_rows`.", None),
        ("Count the orbital telemetry frames.", None),
        ("TODO: count the rows.", None),
        ("Helper for rows.", None),
    ],
)
def test_only_what_the_code_shows_is_learned_from_authors(tmp_path, doc, target):
    (tmp_path / "a.py").write_text(f'def count(rows):\n """{doc}"""\n return len(rows)\n')
    parsed = pipeline.parse(tmp_path / "a.py")
    (definition,) = parsed.definitions
    fields = (Field(Part.PLAIN), *fields_of(definition))
    request = request_for(parsed, definition, Path("a.py"), fields)
    assert author_targets(definition, "python", request).get(Field(Part.PLAIN)) == target


def test_no_label_comes_from_a_test_package():
    allowed = {(p.name, p.version) for p in pinned_packages() if p.split != "test"}
    assert {key[:2] for key in model_labels()} <= allowed
    assert len(model_labels()) > 6000


def test_verdicts_come_from_training_packages_and_mark_each_mistake():
    verdicts = judged_drafts()
    allowed = {(p.name, p.version) for p in pinned_packages() if p.split == "train"}
    assert {key[:2] for key in verdicts} <= allowed
    for _, each in chain.from_iterable(verdicts.values()):
        assert (each.verdict == "false") == (each.wrong_from in range(len(each.text)))


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Return the first row.", Judgement("Return the last row.", "false", 11)),
        ("Open the file.", Judgement("Close the file.", "false", 0)),
        ("Swap the width and height.", None),
        ("Count the lines.", None),
    ],
)
def test_a_true_sentence_is_corrupted_by_one_opposite(true, false):
    assert corrupted(true) == false


def test_a_mistake_lowers_its_word_and_the_heads_trust_from_there_on():
    likely, sound = (torch.full((size,), -0.5, requires_grad=True) for size in (6, 5))
    target = Scored(Sentence([0], [0], True, 1), torch.zeros(1), torch.zeros(0))
    mistake = Sentence([0], [0] * 6, True, 0, is_judged=True, wrong=slice(3, 4))

    loss_of([target, Scored(mistake, likely, sound)]).backward()

    assert likely.grad.sign().tolist() == [0, 0, 0, 1, 0, 0]
    assert sound.grad.sign().tolist() == [-1, -1, 1, 1, 1]


def test_a_repository_teaches_its_own_voice_and_leaves_no_trace(tmp_path):
    things = [
        "apple",
        "barrel",
        "candle",
        "drum",
        "easel",
        "flute",
        "globe",
        "harp",
        "igloo",
        "jug",
    ]
    for thing in things:
        (tmp_path / f"{thing}.py").write_text(
            f'def get_{thing}(shelf):\n """Hand over that {thing} from this shelf."""\n'
            f" return shelf.{thing}\n"
        )

    run = sitdoc(
        "train", ".", "--model", "base", "--steps", "6", "--learning-rate", "2e-3", cwd=tmp_path
    )

    before, after = (float(line.split()[-1]) for line in run.stdout.splitlines())
    assert after < before
    for file in (tmp_path / "sitdoc-model").iterdir():
        assert not re.search(rb"shelf|" + re.escape(bytes(tmp_path)), file.read_bytes())
    (tmp_path / "new.py").write_text("def get_kite(shelf):\n return shelf.kite\n")
    written = sitdoc("annotate", "--model", "sitdoc-model", "--min-confidence", "0", cwd=tmp_path)
    assert b"kite" in written.stdout.partition(b'+ """')[2]
