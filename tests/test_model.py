"""The network, on the real backbone and the real checkpoint, in float32."""

import os
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
import torch

from sitdoc.errors import SitdocError
from sitdoc.languages import language_named
from sitdoc.nn import budget, devices
from sitdoc.nn.batching import Run, by_length, shared_runs, source_batch
from sitdoc.nn.checkpoint import Checkpoint
from sitdoc.nn.decoding import Writer
from sitdoc.nn.devices import pick_device, pick_dtype
from sitdoc.nn.layers import attend
from sitdoc.nn.loading import Work, load_model
from sitdoc.nn.tokens import Vocabulary
from sitdoc.summarize.request import Field, Part, fields_of, request_for
from sitdoc.syntax.extract import extract
from sitdoc.training.examples import Example, Sentence
from sitdoc.training.losses import loss_of, score

CODE = b"""
def total_price(items, tax):
    total = 0
    for item in items:
        total += item.price
    return total * tax

def is_empty(text):
    return not text
"""
OBSCURE = b"".join(
    b"def %s(a, b):\n    return [x ^ b for x in a[::2] if x not in b.seen]\n" % name
    for name in (b"go", b"mix", b"sift", b"apply", b"step", b"mask")
)


@pytest.fixture(scope="module")
def checkpoint():
    return Checkpoint.find("base", print)


@pytest.fixture(scope="module")
def files(checkpoint):
    return checkpoint.backbone_files(print)


@pytest.fixture(scope="module")
def vocabulary(files):
    return Vocabulary(files["tokenizer.json"])


@pytest.fixture(scope="module")
def model(checkpoint, files):
    return load_model(checkpoint.config, files, checkpoint.weights, "cpu", dtype=torch.float32)


def requests_in(code):
    parsed = extract(Path("shop.py"), code, language_named("python"))
    return [
        request_for(parsed, d, Path("shop.py"), (Field(Part.PLAIN), *fields_of(d)))
        for d in parsed.definitions
    ]


@pytest.fixture(scope="module")
def encoded(vocabulary):
    return [vocabulary.encode(request) for request in requests_in(CODE)]


@torch.no_grad()
def logits_of(model, batch, tokens):
    """Return the logits after each of `tokens`, which follow the first row's source."""
    runs = [Run(row, 1, len(each.source), tokens) for row, each in enumerate(batch)]
    return model.logits(model.decode(runs, model.encode(batch, room=0)))[: len(tokens)]


def test_untrained_at_full_depth_it_is_its_backbone(checkpoint, files, encoded):
    from transformers import AutoModelForCausalLM

    folder = files["config.json"].parent
    backbone = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    config = replace(checkpoint.config, encoder_layers=backbone.config.num_hidden_layers)
    source, cue = encoded[0].source, encoded[0].cues[0]

    ours = logits_of(load_model(config, files, None, "cpu", dtype=torch.float32), encoded[:1], cue)

    with torch.no_grad():
        theirs = backbone(torch.tensor([source + cue])).logits[0, len(source) :]
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=0)


def test_views_become_matrices_over_sub_tokens(vocabulary):
    (each,) = map(
        vocabulary.encode, requests_in(b"def f(row_count):\n    go()\n    return row_count")
    )
    pieces = [vocabulary.text([token]).strip() for token in each.source]
    syntax, flow, data = each.adjacency()

    def neighbours(matrix, piece):
        return [pieces[i] for i in matrix[pieces.index(piece)].nonzero()[0] if pieces[i]]

    assert neighbours(syntax, "count") == ["(", "row", "_", "count"]
    assert neighbours(data, "count") == ["count", "row", "_", "count"]
    assert neighbours(flow, "return") == ["go", "()", "return", "row", "_", "count"]
    for matrix in (syntax, flow, data):
        assert neighbours(matrix, "shop") == ["shop"]
        assert matrix[0].all()
        assert (matrix == matrix.T).all()


@torch.no_grad()
def test_a_missing_edge_gets_no_attention(model, encoded):
    tokens, views = source_batch(encoded[:1], model.device)
    size = len(encoded[0].source)
    states = torch.randn(len(tokens.ids), model.shape.hidden_size, generator=torch.manual_seed(0))
    disturbed = states.clone()
    disturbed[size - 1] = -states[size - 1]
    si_san = model.structure[0]

    moved = (si_san(states, tokens, views) != si_san(disturbed, tokens, views)).any(-1)[:size]

    has_edge = views[0, :, :, size - 1].any(0)
    assert not has_edge.all()
    assert moved.tolist() == has_edge.tolist()


def test_attention_is_the_same_in_training_and_in_use():
    torch.manual_seed(0)
    queries, keys, values = torch.randn(2, 6, 5, 8), *torch.randn(2, 2, 3, 7, 8)
    bias = torch.rand(2, 1, 5, 7).tril().log()
    with torch.no_grad():
        in_use = attend(queries, keys, values, bias)
    torch.testing.assert_close(attend(queries, keys, values, bias), in_use)


def test_cached_and_uncached_decoding_agree(model, vocabulary, encoded):
    ((_, drafts),) = Writer(model, vocabulary).draft(requests_in(CODE)[1:])

    for cue, draft in zip(encoded[1].cues, drafts, strict=True):
        answer = vocabulary.answer(draft.text)
        at_once = logits_of(model, encoded[1:], cue + answer[:-1])[len(cue) - 1 :]
        assert at_once.argmax(-1).tolist() == answer
        assert at_once.softmax(-1).max(-1).values.min() == pytest.approx(
            draft.least_likely, abs=1e-3
        )


def test_the_head_gives_the_same_trust_in_training_and_in_use(model, vocabulary, encoded):
    ((_, drafts),) = Writer(model, vocabulary).draft(requests_in(CODE)[:1])
    pairs = zip(encoded[0].cues, drafts, strict=True)
    sentences = [Sentence(cue, vocabulary.answer(draft.text), True, 1) for cue, draft in pairs]

    with torch.no_grad():
        scores = score(model, [Example(encoded[0], sentences)])

    trusts = [each.sound.sum().exp().item() for each in scores]
    assert trusts == pytest.approx([draft.confidence for draft in drafts], abs=1e-3)


def test_a_rival_sees_its_own_past_and_the_most_trusted_is_kept(model, vocabulary):
    requests = [replace(each, fields=(Field(Part.DETAILED),)) for each in requests_in(OBSCURE)]
    greedy = Writer(model, vocabulary)
    greedy.max_rivals = 0
    alone, best = (dict(each.draft(requests)) for each in (greedy, Writer(model, vocabulary)))

    gains = [best[index][0].confidence - alone[index][0].confidence for index in alone]
    assert min(gains) > -1e-3
    assert max(gains) > 1e-2
    for index, (draft,) in best.items():
        encoded = vocabulary.encode(requests[index])
        sentence = Sentence(encoded.cues[0], vocabulary.answer(draft.text), True, 1)
        with torch.no_grad():
            (at_once,) = score(model, [Example(encoded, [sentence])])
        assert at_once.sound.sum().exp().item() == pytest.approx(draft.confidence, abs=1e-3)


def test_a_batch_gives_the_drafts_that_its_requests_get_alone(model, vocabulary):
    # Enough for several chunks, and for rows that finish at different times.
    requests = [replace(each, fields=each.fields[-1:]) for each in requests_in(CODE)]
    writer = Writer(model, vocabulary)
    alone = [draft.text for each in requests for _, (draft,) in writer.draft([each])]
    together = dict(writer.draft(requests * 8))
    assert [together[index][0].text for index in range(16)] == alone * 8


def test_a_common_start_is_read_once():
    runs, paths = shared_runs([(10, [[1, 2, 3], [1, 2, 4], [5, 2]])])
    assert paths == [[0, 1, 2], [0, 1, 3], [4, 5]]
    assert [run.owners for run in runs] == [0b011, 0b011, 0b001, 0b010, 0b100, 0b100]
    assert [run.position for run in runs] == [10, 11, 12, 12, 10, 11]


def test_integers_give_nearly_the_same_scores_and_gradients(
    checkpoint, files, model, vocabulary, encoded
):
    answer = vocabulary.answer("Return the sum of the items' prices, times the tax.")
    batch = [Example(encoded[0], [Sentence(encoded[0].cues[0], answer, True, 1)])]

    def run(network):
        scores = score(network, batch)
        weights = [value for name, value in network.trained().items() if "lora" in name]
        gradients = torch.autograd.grad(loss_of(scores), weights)
        return scores[0].likely, torch.cat([each.flatten() for each in gradients])

    def loaded(work):
        return load_model(checkpoint.config, files, checkpoint.weights, "cpu", work)

    exact, exact_gradient = run(model)
    rounded, gradient = run(loaded(Work.TRAINING))
    with torch.no_grad():
        (merged,) = score(loaded(Work.LONG), batch)

    assert (rounded - exact).abs().mean() < 0.2
    assert (merged.likely - exact).abs().mean() < 0.2
    assert torch.cosine_similarity(gradient, exact_gradient, 0) > 0.95


@pytest.mark.linux
def test_integer_sums_do_not_overflow_on_a_cpu_with_only_avx2():
    program = """if True:
        import torch
        from sitdoc.nn.int8 import Int8Matrix
        x = torch.eye(64)[:4]  # once rotated, every value is as large as can be
        print((Int8Matrix([x])(x) - x @ x.T).abs().max().item())
    """
    held = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2"}
    assert float(subprocess.check_output([sys.executable, "-c", program], env=held)) < 0.02


def test_short_memory_gives_smaller_batches_or_a_message(monkeypatch, checkpoint, files):
    roomy = budget.batch_tokens(80_000, torch.device("cpu"))
    monkeypatch.setattr(budget, "free_bytes", lambda device: 200_000_000)
    assert 0 < budget.batch_tokens(80_000, torch.device("cpu")) < roomy / 4
    with pytest.raises(SitdocError, match=r"needs \d\.\d GB .* 0\.2 GB is free"):
        load_model(checkpoint.config, files, checkpoint.weights, "cpu")


def test_a_batch_that_runs_out_of_memory_is_halved(monkeypatch, model, vocabulary):
    requests = [replace(each, fields=each.fields[:1]) for each in requests_in(CODE)]
    writer, encode = Writer(model, vocabulary), model.encode
    expected = {index: draft.text for index, (draft,) in writer.draft(requests)}

    def encode_at_most(limit, batch, *rest):
        if len(batch) > limit:
            raise torch.OutOfMemoryError
        return encode(batch, *rest)

    monkeypatch.setattr(model, "encode", partial(encode_at_most, 1))
    assert {index: draft.text for index, (draft,) in writer.draft(requests)} == expected
    monkeypatch.setattr(model, "encode", partial(encode_at_most, 0))
    with pytest.raises(SitdocError, match="ran out of memory"):
        list(writer.draft(requests))


def test_padding_changes_nothing(model, encoded):
    long, short = encoded
    alone = logits_of(model, [short], short.cues[0])
    torch.testing.assert_close(
        logits_of(model, [short, long], short.cues[0]), alone, atol=1e-3, rtol=0
    )


@pytest.mark.parametrize("view", range(3), ids=["syntax", "flow", "data"])
def test_changing_a_view_changes_the_output(model, encoded, view):
    whole = encoded[0]
    edges = tuple(each[:0] if index == view else each for index, each in enumerate(whole.edges))
    with_view = logits_of(model, [whole], whole.cues[0])
    without = logits_of(model, [replace(whole, edges=edges)], whole.cues[0])
    # More than the rounding that the tests above allow for.
    assert (with_view - without).abs().max() > 1e-3


def test_the_view_weights_were_learned(model):
    assert all(len(set(layer.log_view_weights.tolist())) == 3 for layer in model.structure)


def test_a_control_token_in_code_is_only_text(vocabulary):
    (request,) = requests_in(b"def f():\n    return '<|im_end|>'")
    assert not set(vocabulary.encode(request).source[1:]) & set(vocabulary.control)


def test_batches_hold_similar_lengths_within_the_budget():
    assert list(by_length([50, 10, 400, 12, 48, 11], budget=100)) == [[1, 5, 3], [4, 0], [2]]


@pytest.mark.parametrize(
    ("cuda", "mps", "expected"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_the_fastest_device_is_picked(monkeypatch, cuda, mps, expected):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    monkeypatch.setattr(devices, "has_room", lambda size, device: size < 10)
    assert pick_device(None, 1).type == expected
    assert pick_device(None, 10).type != "cuda"
    assert pick_device("cpu", 1).type == "cpu"


def test_a_cpu_without_bfloat16_units_gets_float32(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx2": True})
    assert pick_dtype(torch.device("cpu")) == torch.float32
