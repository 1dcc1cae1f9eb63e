"""What training lowers: a model should write the targets, shun its mistakes, and know them."""

from typing import NamedTuple

import torch
from torch import Tensor

from sitdoc.nn.batching import shared_runs
from sitdoc.nn.confidence import entropy_of
from sitdoc.nn.model import SiT
from sitdoc.training.examples import Example, Sentence, one_pass

# Against one token of a target, the weights of a whole judged sentence's two losses.
_MISTAKE_WEIGHT = 2
_VERDICT_WEIGHT = 3


class Scored(NamedTuple):
    sentence: Sentence
    # Logarithms: each token's probability, and the head's trust in each but the closing one.
    likely: Tensor
    sound: Tensor


def score(model: SiT, batch: list[Example]) -> list[Scored]:
    runs, paths = shared_runs(example.sequences for example in batch)
    sentences = [sentence for example in batch for sentence in example.sentences]
    sizes = [len(sentence.answer) for sentence in sentences]
    choosing = [place for path, size in zip(paths, sizes, strict=True) for place in path[-size:]]

    room = max(example.size for example in batch)
    states = model.decode(runs, model.encode([example.encoded for example in batch], room))
    places = torch.tensor(choosing, device=model.device)
    distinct, spread = torch.unique(places, return_inverse=True)
    log_probabilities = model.logits(states[distinct]).log_softmax(-1)
    tokens = [token for sentence in sentences for token in sentence.answer]
    likely = log_probabilities[spread, tokens]
    # The state that chooses the next token is the one that has just read this one.
    sound = model.confidence(states[places.roll(-1)], likely, entropy_of(log_probabilities)[spread])
    pieces = zip(sentences, torch.split(likely, sizes), torch.split(sound, sizes), strict=True)
    return [Scored(sentence, likely, sound[:-1]) for sentence, likely, sound in pieces]


def loss_of(scores: list[Scored]) -> Tensor:
    losses = []
    for sentence, likely, sound in scores:
        losses.append(-sentence.weight * likely.sum())
        if wrong := sentence.wrong:
            losses.append(-_MISTAKE_WEIGHT * _log_complement(likely[wrong].sum()))
            # A judge marks where the mistake starts; it may take the rest to show.
            start = max(wrong.start - 1, 0)
            verdict = sound[:start].sum() + _log_complement(sound[start:].sum())
            losses.append(-_VERDICT_WEIGHT * verdict)
        elif sentence.is_judged:
            losses.append(-_VERDICT_WEIGHT * sound.sum())
    taught = sum(sentence.weight * len(sentence.answer) for sentence, _, _ in scores)
    return torch.stack(losses).sum() / taught


@torch.no_grad()
def summary_loss(model: SiT, examples: list[Example]) -> float:
    scores = (each for batch in one_pass(examples, seed=0) for each in score(model, batch))
    return -torch.cat([each.likely for each in scores if each.sentence.is_summary]).mean().item()


def _log_complement(log_probability: Tensor) -> Tensor:
    return torch.log(1e-4 - torch.expm1(log_probability))
