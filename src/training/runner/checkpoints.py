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


def latest_whole(folder: Path) -> str | None:
    whole = [path.parent for path in folder.glob(f"checkpoint-*/{SEAL}")]
    latest = max(whole, key=lambda path: int(path.name.removeprefix("checkpoint-")), default=None)
    return str(latest) if latest else None


def discard(folder: Path, *, keep_whole: bool) -> None:
    for path in folder.glob("checkpoint-*"):
        if not (keep_whole and (path / SEAL).exists()):
            shutil.rmtree(path)
