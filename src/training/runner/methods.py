"""TRL's trainer for each method, and the settings that make it that method."""

from typing import Any

import torch
from trl import KTOConfig, KTOTrainer, SFTConfig, SFTTrainer
from trl.experimental.cpo import CPOConfig, CPOTrainer
from trl.experimental.orpo import ORPOConfig, ORPOTrainer


class ReplyOnlyORPOTrainer(ORPOTrainer):
    """TRL's likelihood term covers the prompt too, and would teach the model the child's words."""

    def concatenated_forward(self, model: torch.nn.Module, batch: dict[str, Any]) -> tuple[torch.Tensor, ...]:
        chosen, rejected, chosen_logits, rejected_logits, _ = super().concatenated_forward(model, batch)
        return chosen, rejected, chosen_logits, rejected_logits, -chosen.mean()


# SimPO is CPO with its own loss and no likelihood term.
SIMPO = {"loss_type": "simpo", "cpo_alpha": 0.0, "beta": 2.0, "simpo_gamma": 1.0}

METHODS = {
    "sft": (SFTTrainer, SFTConfig, {}),
    "orpo": (ReplyOnlyORPOTrainer, ORPOConfig, {}),
    "simpo": (CPOTrainer, CPOConfig, SIMPO),
    "kto": (KTOTrainer, KTOConfig, {}),
}
