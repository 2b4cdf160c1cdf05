"""What Teddy asks of the runner, and how the runner answers."""

import json
import os
import sys
import threading
import time
from dataclasses import dataclass
from typing import Literal

import psutil


@dataclass(frozen=True)
class Job:
    """One stage of a fine-tune. Teddy has already checked the recipe and laid out the data."""

    run: str
    method: Literal["sft", "orpo", "simpo", "kto"]
    base: str
    data: str
    folder: str
    earlier_adapter: str | None
    end_of_turn: int
    seed: int
    rank: int
    alpha: int
    dropout: float
    modules: list[str]
    epochs: int
    learning_rate: float
    schedule: str
    warmup: float
    batch: int
    micro_batch: int
    length: int
    on_gpu: bool
    is_shared: bool
    four_bit: bool
    saves_memory: bool
    save_every: int
    device_map: dict[str, int] | None


def read_job() -> Job:
    return Job(**json.loads(sys.argv[1]))


def report(**event: object) -> None:
    """The libraries print too, so Teddy reads only the lines that start like this."""
    print(f"\nteddy {json.dumps(event)}", flush=True)


def end_with_teddy() -> None:
    """A runner that outlived a killed Teddy would write into the run that resumes it."""
    teddy = psutil.Process(int(os.environ["TEDDY_PID"]))

    def watch() -> None:
        try:
            while teddy.is_running() and teddy.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
