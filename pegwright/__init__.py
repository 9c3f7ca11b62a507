"""Behaviour trees of learned skills for robotic multiple peg-in-hole assembly."""
