"""Finds the mistakes in a tree file, and leaves blueprints from which nodes can be built."""
