"""The job that every peer is given. None of them imports sitdoc."""

import json
from pathlib import Path

from tokenizers import Tokenizer

CODE_TOKENS = 192
NEW_TOKENS = 14
# The backbone's chat format, without the system message that would only cost time.
_BEFORE = "<|im_start|>user\nSummarize in one line:\n"
_AFTER = "<|im_end|>\n<|im_start|>assistant\nThis function"


class Prompter:
    def __init__(self, backbone: str) -> None:
        self.tokenizer = Tokenizer.from_file(str(Path(backbone, "tokenizer.json")))
        self.end = self.tokenizer.token_to_id("<|im_end|>")

    def prompt(self, code: str) -> list[int]:
        before, tokens, after = self.tokenizer.encode_batch([_BEFORE, code, _AFTER])
        return before.ids + tokens.ids[:CODE_TOKENS] + after.ids

    def batches(self, rows: str, size: int) -> list[list[list[int]]]:
        """Return the prompts for a file of rows, with those of like length together."""
        codes = (json.loads(line)["code"] for line in Path(rows).read_text().splitlines())
        prompts = sorted(map(self.prompt, codes), key=len)
        return [prompts[start : start + size] for start in range(0, len(prompts), size)]

    def summary(self, tokens: list[int]) -> str:
        return " ".join(self.tokenizer.decode(tokens).split())
