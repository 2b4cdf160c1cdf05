"""Checkpoints that a kill or a power cut cannot leave half made."""

import os
import shutil
from pathlib import Path

SEAL = "whole"


def seal(folder: Path) -> None:
    """Marks a folder as whole, once all of it is on the disk."""
    for path in folder.rglob("*"):
        if path.is_file():
            with path.open("rb") as file:
                os.fsync(file.fileno())
    (folder / SEAL).touch()


def steps_saved(folder: Path) -> set[int]:
    return {int(path.parent.name.removeprefix("checkpoint-")) for path in folder.glob(f"checkpoint-*/{SEAL}")}


def discard(folder: Path, *, after: int) -> None:
    """Removes the checkpoints of later steps, and any that is not whole."""
    for path in folder.glob("checkpoint-*"):
        if int(path.name.removeprefix("checkpoint-")) > after or not (path / SEAL).exists():
            (path / SEAL).unlink(missing_ok=True)
            shutil.rmtree(path)
