"""Adds an adapter into its base model, and writes the result as one bfloat16 file."""

import sys

import torch
from peft import PeftModel
from transformers import AutoModelForCausalLM

from job import end_with_teddy


def main() -> None:
    end_with_teddy()
    base, adapter, out = sys.argv[1:]
    model = AutoModelForCausalLM.from_pretrained(base, dtype=torch.bfloat16)
    merged = PeftModel.from_pretrained(model, adapter, torch_device="cpu").merge_and_unload(safe_merge=True)
    merged.save_pretrained(out, max_shard_size="1000GB")


if __name__ == "__main__":
    main()
