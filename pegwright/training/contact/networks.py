"""Networks that learn the true forces and speed beside the state.

A label tells only on which side of a threshold a reading lies. The quantities behind it also tell
how far, and so the same readings place the thresholds better. Only the states' scores are exported.
"""

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn.functional import cross_entropy, smooth_l1_loss

from pegwright.cell.pose import Array, Ids
from pegwright.models import Tensor
from pegwright.perception.contact.features import SIZE
from pegwright.perception.contact.states import STATES
from pegwright.training.onnx_models import graph_from_text

_WIDTH, _EPOCHS, _BATCH, _RATE, _DECAY = 80, 50, 256, 0.01, 0.2
_QUANTITIES_WEIGHT = 4.0
_FORCE, _SPEED = 0.5, 0.003  # N and m/s, about the sensors' noise

# Weights have a first axis for the networks, over which MatMul spreads the batch.
_STEPS = """
    centred = Sub(input, mean)
    shown = Div(centred, spread)
    product0 = MatMul(shown, weight0)
    sum0 = Add(product0, bias0)
    gate0 = Sigmoid(sum0)
    hidden0 = Mul(sum0, gate0)
    product1 = MatMul(hidden0, weight1)
    sum1 = Add(product1, bias1)
    gate1 = Sigmoid(sum1)
    hidden1 = Mul(sum1, gate1)
    product2 = MatMul(hidden1, weight2)
    sum2 = Add(product2, bias2)
    each = Softmax(sum2)
    output = ReduceMean<keepdims = 0>(each, zero)
"""


def fit_networks(
    features: Tensor, labels: Ids, facts: Array, count: int, seed: int
) -> onnx.ModelProto:
    """The graph gives the mean of `count` networks' probabilities."""
    mean, spread = features.mean(0), np.maximum(features.std(0), 1e-3)
    quantities = np.column_stack(
        [np.arcsinh(facts[:, :4] / _FORCE), 1.5 * np.arcsinh(abs(facts[:, 4]) / _SPEED)]
    )
    shown = torch.tensor((features - mean) / spread)
    wanted = torch.tensor(quantities - quantities.mean(0), dtype=torch.float32)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        networks = [_fit(shown, torch.tensor(labels), wanted) for _ in range(count)]

    constants = {"mean": mean, "spread": spread, "zero": np.array([0])}
    for depth, kept in enumerate([_WIDTH, _WIDTH, len(STATES)]):
        layers = [network[2 * depth].state_dict() for network in networks]
        constants[f"weight{depth}"] = np.stack([layer["weight"][:kept].T for layer in layers])
        constants[f"bias{depth}"] = np.stack([layer["bias"][None, :kept] for layer in layers])
    return graph_from_text("networks", _STEPS, constants, SIZE, len(STATES))


def _fit(shown: torch.Tensor, labels: torch.Tensor, quantities: torch.Tensor) -> nn.Sequential:
    outputs = [len(STATES), quantities.shape[1]]
    network = nn.Sequential(
        nn.Linear(SIZE, _WIDTH),
        nn.SiLU(),
        nn.Linear(_WIDTH, _WIDTH),
        nn.SiLU(),
        nn.Linear(_WIDTH, sum(outputs)),
    )
    batches = max(len(labels) // _BATCH, 1)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _RATE, total_steps=_EPOCHS * batches, pct_start=0.15
    )
    for _ in range(_EPOCHS):
        for rows in torch.randperm(len(labels)).tensor_split(batches):
            scores, guesses = network(shown[rows]).split(outputs, dim=1)
            misfit = smooth_l1_loss(guesses, quantities[rows], beta=0.3)
            optimiser.zero_grad()
            torch.autograd.backward(
                cross_entropy(scores, labels[rows]) + _QUANTITIES_WEIGHT * misfit
            )
            optimiser.step()
            schedule.step()
    return network
