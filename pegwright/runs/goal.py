"""Puts into words why the referee did not count the scene's goal as reached."""

from pegwright.sim.truth import seated
from pegwright.sim.world import World


def shortfall(world: World) -> str:
    """What is missing, in a world whose goal is not reached."""
    sim, kit = world.sim, world.scene.kit
    loose = [
        name
        for i, (name, part) in enumerate(kit.items())
        if not seated(part, sim.pegs[i], sim.holes[i])[0]
    ]
    if not loose:
        return "the hand has not let go"
    if len(kit) == 1:
        return "the peg is not seated"
    return f"{len(kit) - len(loose)} of the kit's {len(kit)} pegs seated (not {', '.join(loose)})"


def goal_rule(parts: int = 1) -> str:
    """For whoever meets a false success, in a scene of so many parts."""
    rule = "A SUCCESS is counted as false unless every peg ends seated and let go."
    if parts > 1:
        return f"{rule} A tree must take each part in turn with ChoosePart, as assemble-kit does."
    return f"{rule} For a tree with another purpose, that is no fault."
