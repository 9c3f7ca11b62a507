"""Ways to watch a run."""
