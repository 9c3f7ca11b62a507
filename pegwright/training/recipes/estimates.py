"""The errors with which a training episode believes its parts' poses."""

from contextlib import closing

import numpy as np

from pegwright.cell.parts import MM, PartName
from pegwright.cell.pose import Array, Pose
from pegwright.errors import InputError
from pegwright.models import ModelShelf
from pegwright.sim.scene import Scene
from pegwright.sim.setup import draw_offsets
from pegwright.sim.world import World

_READINGS = 4  # that `LocateHole` and `LocatePeg` average
_banks: dict[tuple[str, int], "EstimateBank"] = {}


def tracker_errors(scene: Scene, which: PartName, count: int, rng: np.random.Generator) -> Array:
    """(count, 6), as the locating leaves would make them with the scene's tracker."""
    noise = scene.noise
    sideways = noise.tracker_mm * MM
    deviation = Pose.at(sideways, sideways, yaw=np.radians(noise.tracker_deg)).vector
    errors = rng.normal(0, deviation / np.sqrt(_READINGS), (count, 6))
    if which == "hole":
        bounds = noise.hole_offset_mm * MM, np.radians(noise.hole_offset_deg)
        errors += draw_offsets(np.full(count, bounds[0]), np.full(count, bounds[1]), rng)
    return errors


class EstimateBank:
    """The shipped estimator's errors for the hole, on the rendered starts of the first seeds."""

    def __init__(self, scene: Scene, starts: int) -> None:
        from pegwright.perception.estimator import Estimator

        scene = scene.model_copy(update={"sensor": "camera"})
        estimator = Estimator(ModelShelf(), scene.camera, scene.part)
        places, errors = [], []
        for seed in range(starts):
            with closing(World(scene, seed, "mujoco")) as world:
                assert world.cell.feed
                if estimate := estimator.locate(world.cell.feed, "hole"):
                    hole = world.sim.hole[0]
                    places.append(hole.position[:2])
                    errors.append(estimate.pose - hole)
        if not errors:
            raise InputError("The estimator never saw this scene's hole. Use 'poses: tracker'.")
        self.places, self.errors = np.array(places), np.array(errors)

    @classmethod
    def of(cls, scene: Scene, starts: int) -> "EstimateBank":
        """Rendered once in a process."""
        key = repr(scene), starts
        if key not in _banks:
            _banks[key] = cls(scene, starts)
        return _banks[key]

    def errors_at(self, holes: Pose) -> Array:
        """Each hole gets the error of the rendered one that stood nearest to it."""
        apart = np.linalg.norm(holes.position[:, None, :2] - self.places, axis=2)
        errors: Array = self.errors[apart.argmin(1)]
        return errors
