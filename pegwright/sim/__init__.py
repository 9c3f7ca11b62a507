"""Simulated cells: scenes, collision shapes, the engines, sensor noise and the referee."""
