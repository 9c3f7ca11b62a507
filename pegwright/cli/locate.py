"""`pegwright locate`."""

import json
import math
from pathlib import Path
from typing import Annotated

import cv2
import typer

from pegwright.cell.parts import MM, PartName
from pegwright.cli import run_options as options
from pegwright.cli.outputs import Force, check_free, write_file
from pegwright.errors import InputError
from pegwright.models import ModelShelf
from pegwright.perception.estimator import Estimator
from pegwright.perception.stills import Still, read_picture
from pegwright.sim.scene_file import load_scene
from pegwright.studio.overlay import draw_pose


def command(
    picture: Annotated[Path, typer.Argument(help="A PNG or JPEG frame of the scene's camera.")],
    part: Annotated[PartName, typer.Option(help="What to look for.")] = "hole",
    scene: options.SceneName = "camera",
    models: options.Models = None,
    draw: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the picture with the pose drawn on it."),
    ] = None,
    force: Force = False,
    as_json: options.Json = False,
) -> None:
    """Print a part's pose in the robot's base frame. Exits 1 if it is not seen."""
    loaded = load_scene(scene)
    if draw:
        if draw.suffix.lower() not in (".png", ".jpg", ".jpeg"):
            raise InputError(f"{draw}: the name must end in .png or .jpg.")
        check_free(draw, force)
    estimator = Estimator(ModelShelf(models), loaded.camera, loaded.part)
    frame = read_picture(picture, loaded.camera)
    estimate = estimator.locate(Still(loaded.camera, frame), part)
    if estimate is None:
        print(json.dumps({"seen": False}) if as_json else f"The {part} is not seen.")
        raise typer.Exit(1)
    if draw:
        draw_pose(frame, loaded.camera, loaded.part, part, estimate.pose)
        _, encoded = cv2.imencode(draw.suffix, cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
        with options.prints_to_stderr(as_json):
            write_file(draw, encoded.tobytes(), force)
    x, y, z, _, _, yaw = estimate.pose.vector.tolist()
    radius, turn = estimate.uncertainty, estimate.yaw_uncertainty
    if as_json:
        pose = {"x": x, "y": y, "z": z, "yaw": yaw}
        print(json.dumps({"seen": True, **pose, "uncertainty": radius, "yaw_uncertainty": turn}))
    else:
        print(
            f"The {part} is at x {x / MM:.2f} mm, y {y / MM:.2f} mm (±{radius / MM:.2f}), "
            f"yaw {math.degrees(yaw):.2f}° (±{math.degrees(turn):.2f})"
        )
