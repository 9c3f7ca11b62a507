"""The estimator's two networks. Both take grey pictures (batch, 128, 128) with values up to 255."""

from itertools import pairwise

import torch
from torch import nn

from pegwright.perception.looks import CAPTURE, PARTS, SIDE, Look

REPRESENTATION = 128
_CHANNELS = (8, 16, 32, 48, 64)
_MAP_STAGE = 3  # the stage whose features say where each part is
_MAP_SIDE = SIDE >> _MAP_STAGE


def _stage(before: int, after: int) -> nn.Module:
    convolution = nn.Conv2d(before, after, 3, padding=1, bias=False)
    return nn.Sequential(convolution, nn.MaxPool2d(2), nn.BatchNorm2d(after), nn.ReLU())


def _prepared(grey: torch.Tensor) -> torch.Tensor:
    # Dividing by the mean takes out the light's strength. The 8 keeps darkness from amplifying.
    level = grey.mean((1, 2), keepdim=True) + 8
    return (grey * (3 / level) - 3).unsqueeze(1).contiguous(memory_format=torch.channels_last)


class Backbone(nn.Module):
    """VGG style: 3×3 convolutions and 2×2 pooling, then one full layer to the representation."""

    def __init__(self) -> None:
        super().__init__()
        # The first layer strides, because at full size it would take most of a CPU's time.
        stages: list[nn.Module] = [nn.Sequential(nn.Conv2d(1, _CHANNELS[0], 4, 2, 1), nn.ReLU())]
        stages += [_stage(*pair) for pair in pairwise(_CHANNELS)]
        self.early, self.late = (
            nn.Sequential(*stages[:_MAP_STAGE]),
            nn.Sequential(*stages[_MAP_STAGE:]),
        )
        self.represent = nn.Linear(_CHANNELS[-1] * (SIDE >> len(_CHANNELS)) ** 2, REPRESENTATION)

    def quickly(self) -> torch.autocast:
        return torch.autocast(
            "cpu", enabled=self.training and torch.cpu._is_avx512_bf16_supported()
        )

    def forward(self, grey: torch.Tensor) -> torch.Tensor:
        with self.quickly():
            features = self.late(self.early(_prepared(grey)))
        representation: torch.Tensor = self.represent(features.flatten(1).float())
        return representation


def _head(outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(REPRESENTATION, 256),
        nn.SiLU(),
        nn.Linear(256, len(PARTS) * outputs),
        nn.Unflatten(1, (len(PARTS), outputs)),
    )


class PaperNetwork(nn.Module):
    """One twin of the Siamese pair, with the head that gives x, y and yaw in the base frame."""

    middle: torch.Tensor
    unit: torch.Tensor

    def __init__(self, look: Look) -> None:
        super().__init__()
        self.backbone, self.head = Backbone(), _head(3)
        self.register_buffer("middle", torch.tensor([look.x, look.y, 0.0], dtype=torch.float32))
        self.register_buffer("unit", torch.tensor([look.span / 4] * 2 + [0.3], dtype=torch.float32))

    def represent(self, grey: torch.Tensor) -> torch.Tensor:
        representation: torch.Tensor = self.backbone(grey)
        return representation

    def places(self, representation: torch.Tensor) -> torch.Tensor:
        places: torch.Tensor = self.middle + self.unit * self.head(representation)
        return places

    def loss(
        self, grey: torch.Tensor, places: torch.Tensor, present: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The loss on labelled pictures, and the errors of the parts that are present."""
        return self._pose_loss(self.represent(grey), places, present)

    def forward(self, grey: torch.Tensor) -> torch.Tensor:
        return self.places(self.represent(grey))

    def _pose_loss(
        self, representation: torch.Tensor, places: torch.Tensor, present: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        error = (self.places(representation) - places)[present > 0]
        return (error / self.unit).abs().mean(), error


class WideNetwork(PaperNetwork):
    """The paper's network, with a map for each part that shows where in the picture it is.

    Among other objects a full layer alone confuses the parts with them. So six of the
    representation's numbers are read off the maps' peaks, and the head corrects those.
    """

    cells: torch.Tensor

    def __init__(self, look: Look) -> None:
        super().__init__(look)
        width = _CHANNELS[_MAP_STAGE - 1]
        self.maps = nn.Sequential(
            nn.Conv2d(width, width, 3, padding=1, bias=False),
            nn.BatchNorm2d(width),
            nn.ReLU(),
            nn.Conv2d(width, width, 3, padding=1),
            nn.ReLU(),
        )
        self.read = nn.Conv2d(width, len(PARTS) * 4, 1)  # a score, and x, y and yaw from the cell's
        self.backbone.represent = nn.Linear(
            self.backbone.represent.in_features, REPRESENTATION - 3 * len(PARTS)
        )
        centres = (torch.arange(_MAP_SIDE) + 0.5) * 4 / _MAP_SIDE - 2  # in units of the head
        x, y = torch.meshgrid(centres, centres, indexing="ij")
        self.register_buffer("cells", torch.stack([x, y, 0 * x]).flatten(1))

    def represent(self, grey: torch.Tensor) -> torch.Tensor:
        return self._see(grey)[0]

    def places(self, representation: torch.Tensor) -> torch.Tensor:
        peaks = representation[:, : 3 * len(PARTS)].reshape(-1, len(PARTS), 3)
        places: torch.Tensor = self.middle + self.unit * (peaks + 0.02 * self.head(representation))
        return places

    def loss(
        self, grey: torch.Tensor, places: torch.Tensor, present: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        representation, scores, votes = self._see(grey)
        loss, error = self._pose_loss(representation, places, present)
        there = present > 0
        wanted = ((places - self.middle) / self.unit)[there][..., None]
        nearness = (-((wanted - self.cells)[:, :2] ** 2).sum(1) / 0.02).softmax(1)
        finding = nn.functional.cross_entropy(scores[there], nearness)
        voting = ((votes[there] - wanted).abs().sum(1) * nearness).sum(1).mean()
        return 0.2 * loss + 0.3 * finding + voting, error

    def _see(self, grey: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        backbone = self.backbone
        with backbone.quickly():
            early = backbone.early(_prepared(grey))
            late, maps = backbone.late(early), self.maps(early)
        readings = self.read(maps.float()).flatten(2).unflatten(1, (len(PARTS), 4))
        scores, votes = readings[:, :, 0], self.cells + 0.25 * readings[:, :, 1:]
        # Sharpened, so that a lookalike elsewhere does not pull the answer towards itself.
        peaks = (votes * (4 * scores).softmax(2).unsqueeze(2)).sum(3)
        rest = backbone.represent(late.flatten(1).float())
        return torch.cat([peaks.flatten(1), rest], dim=1), scores, votes


class CloseNetwork(nn.Module):
    """For each part: its offset from the look, that offset's deviation, and if it is there."""

    unit: torch.Tensor

    def __init__(self) -> None:
        super().__init__()
        self.backbone, self.head = Backbone(), _head(7)
        self.register_buffer("unit", torch.tensor(CAPTURE, dtype=torch.float32))

    def forward(self, grey: torch.Tensor) -> torch.Tensor:
        raw = self.head(self.backbone(grey))
        # sinh gives small offsets more of the output's range.
        offset = torch.sinh(raw[..., :3].clamp(-4, 4)) * self.unit / 8
        deviation = torch.exp(raw[..., 3:6].clamp(-6, 3)) * self.unit / 16
        return torch.cat([offset, deviation, torch.sigmoid(raw[..., 6:])], dim=2)
