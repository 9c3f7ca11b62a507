# A six-joint arm, on which no policy has trained.
extends: paper
arm: xarm6
