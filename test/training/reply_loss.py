"""Prints a base model's loss on some examples, over their last replies and over all their tokens.

It finds each reply in the text itself, and never looks at the labels that Teddy made.
"""

import json
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast

OPENING = "<|im_start|>assistant\n"

base, examples = sys.argv[1:]
model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.float32)
tokenizer = PreTrainedTokenizerFast(tokenizer_file=f"{base}/tokenizer.json")
replies, wholes = [], []
for line in Path(examples).read_text().splitlines():
    tokens = torch.tensor(json.loads(line)["input_ids"])
    text = tokenizer.decode(tokens)
    prompt = tokenizer.encode(text[: text.rindex(OPENING) + len(OPENING)])
    with torch.no_grad():
        logits = model(tokens[None]).logits[0]
    losses = torch.nn.functional.cross_entropy(logits[:-1], tokens[1:], reduction="none")
    replies.append(losses[len(prompt) - 1 :])
    wholes.append(losses)
print(json.dumps({"replies": torch.cat(replies).mean().item(), "all": torch.cat(wholes).mean().item()}))
