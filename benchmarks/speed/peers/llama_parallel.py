"""Summaries by llama.cpp, as parallel sequences. Arguments: BACKBONE ROWS GGUF THREADS"""

import sys

import llama_cpp as llama
import numpy as np
from prompts import NEW_TOKENS, Prompter

_SEQUENCES = 24
# A prompt and its reply fit in this many.
_TOKENS_EACH = 256


class Summarizer:
    def __init__(self, prompter: Prompter, gguf: str, threads: int, sequences: int) -> None:
        self.prompter = prompter
        llama.llama_backend_init()
        model = llama.llama_model_load_from_file(gguf.encode(), llama.llama_model_default_params())
        options = llama.llama_context_default_params()
        options.n_seq_max = sequences
        options.n_ctx = options.n_batch = sequences * _TOKENS_EACH
        options.n_threads = options.n_threads_batch = threads
        self.context = llama.llama_init_from_model(model, options)
        self.batch = llama.llama_batch_init(options.n_batch, 0, 1)
        self.vocabulary = llama.llama_vocab_n_tokens(llama.llama_model_get_vocab(model))

    def summaries(self, prompts: list[list[int]]) -> list[str]:
        llama.llama_memory_clear(llama.llama_get_memory(self.context), False)
        replies: list[list[int]] = [[] for _ in prompts]
        unread = {sequence: list(enumerate(prompt)) for sequence, prompt in enumerate(prompts)}
        while unread:
            chosen, unread = self._next_tokens(unread), {}
            for sequence, token in chosen.items():
                reply = replies[sequence]
                reply.append(token)
                if token != self.prompter.end and len(reply) < NEW_TOKENS:
                    unread[sequence] = [(len(prompts[sequence]) + len(reply) - 1, token)]
        return list(map(self.prompter.summary, replies))

    def _next_tokens(self, unread: dict[int, list[tuple[int, int]]]) -> dict[int, int]:
        """Read each sequence's positions and tokens in one batch; return what comes next."""
        batch, last, row = self.batch, {}, 0
        for sequence, tokens in unread.items():
            for position, token in tokens:
                batch.token[row], batch.pos[row], batch.logits[row] = token, position, False
                batch.n_seq_id[row], batch.seq_id[row][0] = 1, sequence
                row += 1
            batch.logits[row - 1], last[sequence] = True, row - 1
        batch.n_tokens = row
        if llama.llama_decode(self.context, batch):
            sys.exit("llama_decode failed")
        return {sequence: self._likeliest(row) for sequence, row in last.items()}

    def _likeliest(self, row: int) -> int:
        logits = llama.llama_get_logits_ith(self.context, row)
        return int(np.ctypeslib.as_array(logits, (self.vocabulary,)).argmax())


if __name__ == "__main__":
    backbone, rows, gguf, threads = sys.argv[1:]
    prompter = Prompter(backbone)
    batches = prompter.batches(rows, _SEQUENCES)
    summarizer = Summarizer(prompter, gguf, int(threads), len(batches[0]))
    for batch in batches:
        print(*summarizer.summaries(batch), sep="\n")
