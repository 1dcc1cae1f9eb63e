"""The confidence head: for each token written, the chance that the sentence goes wrong there."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_WIDTH = 64
# Thousands of inputs move together at each step of training, so each counts for little.
_STATE_GAIN = 0.125
_MAX_SURPRISE = 4


class ConfidenceHead(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.hidden = nn.Parameter(torch.randn(_WIDTH, inputs) / inputs**0.5)
        self.out = nn.Parameter(torch.zeros(_WIDTH))
        # Untrained, it doubts only what was hard to choose: surprise, entropy and a constant.
        self.choice_weights = nn.Parameter(torch.tensor([1.0, 0.4, -5.6]))

    def forward(self, states: Tensor, likely: Tensor, entropy: Tensor) -> Tensor:
        """Return the logarithm of each token's chance to be sound, if those before it are.

        `states` follow the reading of the tokens, which were chosen with log-probability `likely`.
        """
        surprise = (-likely.detach()).clamp(max=_MAX_SURPRISE)
        choices = torch.stack([surprise, entropy, torch.ones_like(entropy)], -1)
        normed = functional.rms_norm(states.float(), states.shape[-1:]).flatten(1)
        features = functional.gelu(functional.linear(normed * _STATE_GAIN, self.hidden))
        return functional.logsigmoid(-(features @ self.out + choices @ self.choice_weights))


@torch.no_grad()
def entropy_of(log_probabilities: Tensor) -> Tensor:
    return -(log_probabilities.exp() * log_probabilities).sum(-1)
