"""All that a skill may see and do, with the controller and limits that keep it safe."""
