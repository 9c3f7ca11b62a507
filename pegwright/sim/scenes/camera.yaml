# Poses come from the side camera alone.
extends: paper
sensor: camera
