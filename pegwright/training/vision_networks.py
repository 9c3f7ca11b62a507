"""The estimator's two networks. Both take grey pictures (batch, 128, 128) with values up to 255."""

from itertools import pairwise

import torch
from torch import nn

from pegwright.perception.looks import CAPTURE, PARTS, SIDE, Look

REPRESENTATION = 128


class Backbone(nn.Module):
    """VGG style: 3×3 convolutions and 2×2 pooling, then one full layer to the representation."""

    def __init__(self, channels: tuple[int, ...]) -> None:
        super().__init__()
        # The first layer strides, because at full size it would take most of a CPU's time.
        layers: list[nn.Module] = [nn.Conv2d(1, channels[0], 4, 2, 1), nn.ReLU()]
        for before, after in pairwise(channels):
            convolution = nn.Conv2d(before, after, 3, padding=1, bias=False)
            layers += [convolution, nn.MaxPool2d(2), nn.BatchNorm2d(after), nn.ReLU()]
        features = channels[-1] * (SIDE >> len(channels)) ** 2
        self.convolutions = nn.Sequential(*layers, nn.Flatten())
        self.represent = nn.Linear(features, REPRESENTATION)

    def forward(self, grey: torch.Tensor) -> torch.Tensor:
        # Dividing by the mean takes out the light's strength. The 8 keeps darkness from amplifying.
        level = grey.mean((1, 2), keepdim=True) + 8
        pictures = (
            (3 * (grey / level - 1)).unsqueeze(1).contiguous(memory_format=torch.channels_last)
        )
        quick = self.training and torch.cpu._is_avx512_bf16_supported()
        with torch.autocast("cpu", enabled=quick):
            features = self.convolutions(pictures)
        representation: torch.Tensor = self.represent(features.float())
        return representation


def _head(outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(REPRESENTATION, 256),
        nn.SiLU(),
        nn.Linear(256, len(PARTS) * outputs),
        nn.Unflatten(1, (len(PARTS), outputs)),
    )


class WideNetwork(nn.Module):
    """One twin of the Siamese pair, with the head that gives x, y and yaw in the base frame."""

    middle: torch.Tensor
    unit: torch.Tensor

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.backbone, self.head = Backbone((8, 16, 32, 48, 64)), _head(3)
        self.register_buffer("middle", torch.tensor([look.x, look.y, 0.0], dtype=torch.float32))
        self.register_buffer("unit", torch.tensor([look.span / 4] * 2 + [0.3], dtype=torch.float32))

    def places(self, representation: torch.Tensor) -> torch.Tensor:
        places: torch.Tensor = self.middle + self.unit * self.head(representation)
        return places

    def forward(self, grey: torch.Tensor) -> torch.Tensor:
        return self.places(self.backbone(grey))


class CloseNetwork(nn.Module):
    """For each part: its offset from the look, that offset's deviation, and if it is there."""

    unit: torch.Tensor

    def __init__(self) -> None:
        super().__init__()
        self.backbone, self.head = Backbone((8, 16, 32, 48, 64)), _head(7)
        self.register_buffer("unit", torch.tensor(CAPTURE, dtype=torch.float32))

    def forward(self, grey: torch.Tensor) -> torch.Tensor:
        raw = self.head(self.backbone(grey))
        # sinh gives small offsets more of the output's range.
        offset = torch.sinh(raw[..., :3].clamp(-4, 4)) * self.unit / 8
        deviation = torch.exp(raw[..., 3:6].clamp(-6, 3)) * self.unit / 16
        return torch.cat([offset, deviation, torch.sigmoid(raw[..., 6:])], dim=2)
