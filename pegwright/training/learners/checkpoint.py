"""A learner's state as tensors and numbers, since Stable-Baselines3's own `save` pickles."""

from typing import Any

import torch
from stable_baselines3.common.off_policy_algorithm import OffPolicyAlgorithm

_COLUMNS = ("observations", "next_observations", "actions", "rewards", "dones", "timeouts")


def state_of(learner: OffPolicyAlgorithm) -> dict[str, Any]:
    buffer = learner.replay_buffer
    assert buffer is not None
    rows = buffer.size()
    return {
        "samples": learner.num_timesteps,
        "parameters": learner.get_parameters(),  # of the networks and their optimisers
        "log_ent_coef": getattr(learner, "log_ent_coef", None),  # SAC keeps it outside them
        "buffer": {name: torch.from_numpy(getattr(buffer, name)[:rows]) for name in _COLUMNS},
        "next_row": buffer.pos,
    }


def restore(learner: OffPolicyAlgorithm, state: dict[str, Any]) -> None:
    buffer = learner.replay_buffer
    assert buffer is not None
    learner.num_timesteps = state["samples"]
    learner.set_parameters(state["parameters"])
    if state["log_ent_coef"] is not None:
        vars(learner)["log_ent_coef"].data.copy_(state["log_ent_coef"])
    for name, column in state["buffer"].items():
        getattr(buffer, name)[: len(column)] = column.numpy()
    buffer.pos, buffer.full = state["next_row"], len(column) == buffer.buffer_size
    # The cells begin new episodes, so no return of several steps may run on past the last row.
    cut = buffer.dones[buffer.pos - 1] == 0
    buffer.dones[buffer.pos - 1, cut] = buffer.timeouts[buffer.pos - 1, cut] = 1
