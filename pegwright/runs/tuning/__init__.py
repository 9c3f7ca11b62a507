"""Fits a tree's numeric ports to a scene."""
