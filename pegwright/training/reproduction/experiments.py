"""What is trained and evaluated for each of the paper's figures and tables, and what it claims."""

from dataclasses import dataclass
from typing import NamedTuple

CURVES = {"score": "The paper's reward for a period", "success": "Success in training"}


class Training(NamedTuple):
    """A policy of a shipped recipe. Experiments that name the same one share its run."""

    recipe: str
    policy: str

    def __str__(self) -> str:
        return f"{self.recipe}/{self.policy}"


class Trial(NamedTuple):
    """An evaluation of a tree in trees.yaml. A model that is not given is the shipped one."""

    pick: Training | None = None
    align: Training | None = None
    insert: Training | None = None  # or the one policy that ends with inserting
    tree: str = "Sequential"
    scene: str = "paper"

    @property
    def models(self) -> dict[str, Training | None]:
        return {"pick": self.pick, "align": self.align, "insert": self.insert}

    @property
    def trainings(self) -> list[Training]:
        return [training for training in self.models.values() if training]

    def __str__(self) -> str:
        return "_".join([*(f"{t.recipe}.{t.policy}" for t in self.trainings), self.scene])


class Row(NamedTuple):
    label: str
    trial: Trial
    published: float | None = None  # the paper's success rate


class Claim(NamedTuple):
    """That each of some rows, by number from 1, beats each of some others, or a rate."""

    text: str
    rows: tuple[int, ...]
    beat: tuple[int, ...] | float


@dataclass(frozen=True)
class Comparison:
    title: str
    paper_says: str
    method: str
    rows: tuple[Row, ...]
    claims: tuple[Claim, ...] = ()
    plotted: bool = True

    @property
    def trainings(self) -> list[Training]:
        return list(dict.fromkeys(t for row in self.rows for t in row.trial.trainings))


def _chain(recipe: str, scene: str = "paper") -> Trial:
    pick, align, insert = (Training(recipe, name) for name in ("pick", "align", "insert"))
    return Trial(pick, align, insert, scene=scene)


def _single(reward: str) -> Trial:
    return Trial(insert=Training("paper", f"single-{reward}"), tree="Single")


def _aligning(recipe: str) -> Trial:
    return Trial(align=Training(recipe, "align"), scene="camera")


_PAPER = _chain("paper")
_OBSERVATIONS = {
    "Peg pose, end-effector pose, hole pose, hand force": 0.912,
    "Peg pose, hole position": 0.898,
    "Joint angle, hole position, hand force": 0.882,
    "End-effector pose, hole position": 0.497,
    "Joint angle, hole position": 0.514,
    "Joint angle, hand force": 0.012,
}
_SHAPES = (
    ("Square", "square", 0.868),
    ("Triangle", "triangle", 0.787),
    ("Ellipse", "ellipse", 0.901),
    ("Round, as in training", "paper", None),
)

EXPERIMENTS = {
    "fig7": Comparison(
        "Fig. 7: three policies against one",
        "Each of the three policies converges in about 150 epochs. A single policy never reaches "
        "the goal, though it gets further with the dense reward than with the sparse.",
        "Each policy has the whole budget, so the three together have three times a single one's.",
        (
            Row("Three policies", _PAPER),
            Row("One policy, dense reward", _single("dense")),
            Row("One policy, sparse reward", _single("sparse")),
        ),
        (
            Claim("Three policies succeed more often than one.", (1,), (2, 3)),
            Claim("The dense reward does better than the sparse.", (2,), (3,)),
        ),
    ),
    "table4": Comparison(
        "Table 4: what the policy observes",
        "More information helps, but little beyond 80%, which 13 numbers reach.",
        "The shipped `Pick` lifts the peg, and one policy aligns and inserts it. Rows 2 to 6 are "
        "not told the hole's yaw, which varies by ±0.22 rad.",
        tuple(
            Row(label, Trial(insert=Training(f"table4-{i}", "align-insert"), tree="AlignInsert"), p)
            for i, (label, p) in enumerate(_OBSERVATIONS.items(), 1)
        ),
        (
            Claim("The first three sets beat the last three.", (1, 2, 3), (4, 5, 6)),
            Claim("The hand's force helps.", (3,), (5,)),
            Claim("The hole's position helps.", (3,), (6,)),
            Claim("The 13 numbers reach 80%.", (3,), 0.8),
        ),
    ),
    "table5": Comparison(
        "Table 5: shapes that were never trained on",
        "The policies insert other shapes without more training.",
        "Fig. 7's three policies, which knew only round pins, do the whole assembly.",
        tuple(Row(label, _chain("paper", scene), published) for label, scene, published in _SHAPES),
        (Claim("Each new shape reaches the paper's lowest rate, 78.7%.", (1, 2, 3), 0.787),),
        plotted=False,
    ),
    "fig10": Comparison(
        "Fig. 10: aligning on estimated poses",
        "Alignment is learned on estimated poses too, but more slowly and less steadily.",
        "In training, an episode takes the error that the estimator made for the nearest hole in "
        "a bank of rendered starts, and keeps it. Both rows are evaluated on the scene `camera`, "
        "between the shipped `Pick` and `Insert`. The speed of learning shows only in the plot.",
        (
            Row("Trained on true poses, as in Fig. 7", _aligning("paper")),
            Row("Trained on the estimator's", _aligning("paper-estimator")),
        ),
        (
            Claim("Both true and estimated poses reach 80%.", (1, 2), 0.8),
            Claim("True poses give the better policy.", (1,), (2,)),
        ),
    ),
    "default": Comparison(
        "Pegwright's own recipe",
        "The whole solution succeeds in over 80% of episodes.",
        "Both recipes have the same budget for each policy.",
        (Row("The default recipe", _chain("default")), Row("The paper's recipe", _PAPER)),
        (
            Claim("The paper's recipe reaches 80%.", (2,), 0.8),
            Claim("The default recipe beats the paper's (our claim).", (1,), (2,)),
        ),
    ),
}
