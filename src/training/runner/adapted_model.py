"""The base model with a LoRA adapter, which is carried from each stage into the next."""

import os

import torch
from peft import LoraConfig, PeftModel, get_peft_model, prepare_model_for_kbit_training
from transformers import AutoModelForCausalLM, BitsAndBytesConfig, PreTrainedTokenizerFast

from job import Job


def precision(job: Job) -> torch.dtype:
    if not job.on_gpu:
        return torch.float32
    if not torch.cuda.is_available():
        raise RuntimeError('PyTorch cannot use the GPU. Update its driver, or set machine.device = "cpu"')
    oldest = min(torch.cuda.get_device_capability(card) for card in range(torch.cuda.device_count()))
    return torch.bfloat16 if oldest >= (8, 0) else torch.float16


def load_model(job: Job) -> PeftModel:
    nf4 = BitsAndBytesConfig(
        load_in_4bit=True,
        bnb_4bit_quant_type="nf4",
        bnb_4bit_use_double_quant=True,
        bnb_4bit_compute_dtype=precision(job),
    )
    own_device = {"": int(os.environ.get("LOCAL_RANK", "0")) if job.on_gpu else "cpu"}
    model = AutoModelForCausalLM.from_pretrained(
        job.base,
        dtype=precision(job),
        device_map=job.device_map or own_device,
        quantization_config=nf4 if job.four_bit else None,
    )
    model.config.use_cache = False
    if job.four_bit:
        model = prepare_model_for_kbit_training(model, use_gradient_checkpointing=False)
    if job.earlier_adapter:
        return PeftModel.from_pretrained(model, job.earlier_adapter, is_trainable=True)
    lora = LoraConfig(
        task_type="CAUSAL_LM",
        r=job.rank,
        lora_alpha=job.alpha,
        lora_dropout=job.dropout,
        target_modules=job.modules,
    )
    return get_peft_model(model, lora)


def load_tokenizer(job: Job) -> PreTrainedTokenizerFast:
    """With no chat template and no start token, since the data already has the toy's own."""
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=f"{job.base}/tokenizer.json")
    tokenizer.eos_token = tokenizer.pad_token = tokenizer.convert_ids_to_tokens(job.end_of_turn)
    return tokenizer
