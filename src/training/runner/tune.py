"""Trains one stage with TRL, or resumes it, and leaves its adapter."""

import json
import math
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from accelerate.utils import gather_object
from datasets import Dataset
from transformers import Trainer, TrainerCallback, TrainerState, TrainingArguments, set_seed

import checkpoints
from adapted_model import load_model, load_tokenizer, precision
from job import Job, end_with_teddy, read_job, report
from methods import METHODS


class Steward(TrainerCallback):
    """Reports each step to Teddy, and keeps the run fit to resume."""

    def on_train_begin(self, args: TrainingArguments, state: TrainerState, *_: object, **__: object) -> None:
        if state.is_local_process_zero:
            report(steps=state.max_steps, after=0, losses=losses_in(state))

    def on_step_begin(self, args: TrainingArguments, state: TrainerState, *_: object, **__: object) -> None:
        # A checkpoint holds only the first card's random state.
        set_seed((args.seed + state.global_step * args.world_size + args.process_index) % 2**32)

    def on_log(self, args: TrainingArguments, state: TrainerState, *_: object, **__: object) -> None:
        loss = state.log_history[-1].get("loss")
        if loss is not None and not math.isfinite(loss):
            raise RuntimeError("the loss is no longer a number. Lower the learning rate")
        if loss is not None and state.is_local_process_zero:
            report(steps=state.max_steps, after=state.global_step - 1, losses=[loss])

    def on_save(self, args: TrainingArguments, state: TrainerState, *_: object, **__: object) -> None:
        if torch.distributed.is_initialized():
            torch.distributed.barrier()
        if state.is_local_process_zero:
            checkpoints.seal(Path(args.output_dir, f"checkpoint-{state.global_step}"))


def losses_in(state: TrainerState) -> list[float]:
    return [entry["loss"] for entry in state.log_history if "loss" in entry]


def settings_for(job: Job, examples: int) -> dict[str, Any]:
    processes = PartialState(cpu=not job.on_gpu).num_processes
    if job.is_shared and processes == 1:
        raise RuntimeError("Accelerate started only one process. Check machine.accelerate's file")
    # KTO makes two examples of each pair.
    steps = job.epochs * math.ceil(examples * (2 if job.method == "kto" else 1) / job.batch)
    if job.batch % (job.micro_batch * processes):
        raise RuntimeError(
            f"the batch must be a multiple of {job.micro_batch * processes}, for {processes} processes"
        )
    return {
        "output_dir": job.folder,
        "seed": job.seed,
        "num_train_epochs": job.epochs,
        "learning_rate": job.learning_rate,
        "lr_scheduler_type": job.schedule,
        # Rounded down, because a warm-up's first step learns nothing, and a short stage may have no other.
        "warmup_steps": int(job.warmup * steps),
        "per_device_train_batch_size": job.micro_batch,
        "gradient_accumulation_steps": job.batch // (job.micro_batch * processes),
        "max_length": job.length,
        "use_cpu": not job.on_gpu,
        "bf16": precision(job) == torch.bfloat16,
        "fp16": precision(job) == torch.float16,
        "gradient_checkpointing": job.saves_memory,
        "gradient_checkpointing_kwargs": {"use_reentrant": False},
        "save_steps": job.save_every,
        "save_total_limit": 2,
        "save_on_each_node": True,
        "logging_steps": 1,
        "logging_nan_inf_filter": False,
        "disable_tqdm": True,
        "report_to": "none",
    }


def build_trainer(job: Job) -> Trainer:
    set_seed(job.seed)
    kind, config, own_settings = METHODS[job.method]
    with Path(job.data).open(encoding="utf-8") as lines:
        rows = Dataset.from_list([json.loads(line) for line in lines])
    trainer = kind(
        model=load_model(job),
        args=config(**settings_for(job, len(rows)), **own_settings),
        train_dataset=rows,
        processing_class=load_tokenizer(job),
        callbacks=[Steward()],
    )
    # With NF4, TRL narrows the adapter to bfloat16, in which a small step is lost. A resume widens it again.
    for weights in trainer.model.parameters():
        if weights.requires_grad:
            weights.data = weights.data.float()
    return trainer


def step_to_resume(job: Job) -> int:
    """The latest that every machine has saved, once they are known to be in the same stage of one run."""
    machines = gather_object([(job.run, checkpoints.steps_saved(Path(job.folder)))])
    if any(run != job.run for run, _ in machines):
        raise RuntimeError(
            "the machines differ in release, recipe or stage. Make them alike, and use --fresh"
        )
    return int(max(set.intersection(*(steps for _, steps in machines)), default=0))


def main() -> None:
    end_with_teddy()
    job = read_job()
    folder = Path(job.folder)
    trainer = build_trainer(job)
    step = step_to_resume(job)
    if trainer.is_local_process_zero():
        checkpoints.discard(folder, after=step)
    trainer.accelerator.wait_for_everyone()
    trainer.train(resume_from_checkpoint=str(folder / f"checkpoint-{step}") if step else None)
    if not trainer.is_local_process_zero():
        return
    adapter = folder / "adapter"
    trainer.model.save_pretrained(adapter, selected_adapters=["default"])
    outcome = {"losses": losses_in(trainer.state), "isMainMachine": trainer.is_world_process_zero()}
    (adapter / "outcome.json").write_text(json.dumps(outcome))
    checkpoints.seal(adapter)
    checkpoints.discard(folder, after=0)


if __name__ == "__main__":
    main()
