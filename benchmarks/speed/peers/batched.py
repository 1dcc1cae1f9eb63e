"""Summaries by `transformers.generate`, in batches. Arguments: BACKBONE ROWS DTYPE"""

import sys

import torch
from prompts import NEW_TOKENS, Prompter
from transformers import AutoModelForCausalLM

_BATCH = 32


class Summarizer:
    def __init__(self, backbone: str, dtype: str) -> None:
        self.prompter = Prompter(backbone)
        self.model = AutoModelForCausalLM.from_pretrained(backbone, dtype=dtype)

    @torch.inference_mode()
    def summaries(self, prompts: list[list[int]]) -> list[str]:
        end, width = self.prompter.end, max(map(len, prompts))
        replies = self.model.generate(
            torch.tensor([[end] * (width - len(p)) + p for p in prompts]),
            attention_mask=torch.tensor([[0] * (width - len(p)) + [1] * len(p) for p in prompts]),
            max_new_tokens=NEW_TOKENS,
            do_sample=False,
            eos_token_id=end,
            pad_token_id=end,
        )
        return [self.prompter.summary(reply) for reply in replies[:, width:].tolist()]


if __name__ == "__main__":
    backbone, rows, dtype = sys.argv[1:]
    summarizer = Summarizer(backbone, dtype)
    for batch in summarizer.prompter.batches(rows, _BATCH):
        print(*summarizer.summaries(batch), sep="\n")
