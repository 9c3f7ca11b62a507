"""Descriptions of nodes and pictures of trees, all generated from the classes and the files."""
