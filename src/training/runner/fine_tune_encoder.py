"""Fits a low-rank adapter and linear heads to passages: fine_tune_encoder.py JOB.json OUT.safetensors

The job is written by src/training/classifier/fine-tune.ts, and everything about the data is decided there.
"""

import json
import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NotRequired, TypedDict

import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import LoraLayer
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

BATCH_SIZE = 32
# At three times this the encoder collapses, and gives every passage the same vector.
ADAPTER_LEARNING_RATE = 7e-4
HEAD_LEARNING_RATE = 3e-3
RATE_WHEN_CONTINUING = 0.35
WARM_UP_SHARE = 0.03
# Batches are cut from runs of this many, sorted by length, so that little time goes on padding.
BATCHES_PER_RUN = 40
# An example whose last loss was under this is sometimes skipped, and counts for more when it is not.
LEARNT_LOSS = 0.25
LEAST_CHANCE = 0.2


class Row(TypedDict):
    head: str
    label: int
    source: str
    text: str
    context: NotRequired[str]


class Job(TypedDict):
    model: str
    revision: str
    seed: int
    rank: int
    start: NotRequired[str]
    # For each head, ways to group its labels. Each gives every label a group, and adds a term to the loss.
    groupings: dict[str, list[list[int]]]
    epochs: list[list[Row]]


class Classifier(nn.Module):
    def __init__(self, job: Job) -> None:
        super().__init__()
        source = {"pretrained_model_name_or_path": job["model"], "revision": job["revision"]}
        self.tokenizer = AutoTokenizer.from_pretrained(**source)
        self.encoder = AutoModel.from_pretrained(
            **source, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        self.encoder.requires_grad_(False)
        if job["rank"] > 0:
            config = LoraConfig(
                r=job["rank"], lora_alpha=job["rank"], target_modules=["query", "key", "value", "dense"]
            )
            inject_adapter_in_model(config, self.encoder)
        width = self.encoder.config.hidden_size
        self.groupings = {
            head: [torch.tensor(groups) for groups in ways] for head, ways in job["groupings"].items()
        }
        self.heads = nn.ModuleDict(
            {head: nn.Linear(width, len(ways[0])) for head, ways in self.groupings.items()}
        )

    def encode(self, rows: list[Row]) -> Tensor:
        """The mean state of each row's own text, without its context, as encoder-process.ts takes it."""
        passages = [(row["context"] or " ", row["text"]) if "context" in row else row["text"] for row in rows]
        tokens = self.tokenizer(passages, padding=True, truncation=True, return_tensors="pt")
        own_type = torch.tensor([int("context" in row) for row in rows])[:, None]
        is_own = (tokens["attention_mask"] * (tokens["token_type_ids"] == own_type))[..., None]
        return (self.encoder(**tokens).last_hidden_state * is_own).sum(1) / is_own.sum(1)

    def losses(self, rows: list[Row]) -> Tensor:
        vectors = self.encode(rows)
        losses = torch.zeros(len(rows))
        for head, ways in self.groupings.items():
            chosen = [index for index, row in enumerate(rows) if row["head"] == head]
            labels = torch.tensor([rows[index]["label"] for index in chosen], dtype=torch.long)
            chances = self.heads[head](vectors[chosen]).log_softmax(1)
            for groups in ways:
                is_elsewhere = groups[None, :] != groups[labels][:, None]
                losses[chosen] -= chances.masked_fill(is_elsewhere, -torch.inf).logsumexp(1) / len(ways)
        return losses

    def trained_tensors(self) -> Iterator[tuple[str, Tensor]]:
        yield from self.heads.state_dict().items()
        for name, layer in self.encoder.named_modules():
            if isinstance(layer, LoraLayer):
                yield f"{name}.down", layer.lora_A["default"].weight
                yield f"{name}.up", layer.lora_B["default"].weight.T


def batches_of(rows: list[Row]) -> list[list[Row]]:
    shuffled = random.sample(rows, len(rows))
    batches: list[list[Row]] = []
    for start in range(0, len(rows), BATCH_SIZE * BATCHES_PER_RUN):
        run = shuffled[start : start + BATCH_SIZE * BATCHES_PER_RUN]
        run.sort(key=lambda row: len(row["text"]) + len(row.get("context", "")))
        batches += [run[index : index + BATCH_SIZE] for index in range(0, len(run), BATCH_SIZE)]
    return random.sample(batches, len(batches))


def fit(job: Job) -> Classifier:
    random.seed(job["seed"])
    torch.manual_seed(job["seed"])
    classifier = Classifier(job)
    classifier.train()
    rates = [ADAPTER_LEARNING_RATE, HEAD_LEARNING_RATE]
    if "start" in job:
        saved = load_file(job["start"])
        for name, tensor in classifier.trained_tensors():
            tensor.detach().copy_(saved[name])
        rates = [rate * RATE_WHEN_CONTINUING for rate in rates]
    parts = [classifier.encoder, classifier.heads]
    optimizer = torch.optim.AdamW([{"params": part.parameters()} for part in parts], fused=True)
    chance_of: defaultdict[str, float] = defaultdict(lambda: 1.0)

    for epoch, rows in enumerate(job["epochs"]):
        batches = batches_of([row for row in rows if random.random() < chance_of[row["source"]]])
        for index, batch in enumerate(batches):
            progress = (epoch + (index + 1) / len(batches)) / len(job["epochs"])
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / WARM_UP_SHARE, 1 - progress)
            losses = classifier.losses(batch)
            (losses / torch.tensor([chance_of[row["source"]] for row in batch])).mean().backward()
            nn.utils.clip_grad_norm_(classifier.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            for row, loss in zip(batch, losses.tolist(), strict=True):
                chance_of[row["source"]] = min(1.0, max(LEAST_CHANCE, loss / LEARNT_LOSS))
            print(progress, flush=True)
    return classifier


if __name__ == "__main__":
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    job_path, out_path = sys.argv[1:]
    tensors = fit(json.loads(Path(job_path).read_text("utf-8"))).trained_tensors()
    save_file({name: tensor.detach().bfloat16().contiguous() for name, tensor in tensors}, out_path)
