"""Insertion learned by the off-policy learners of Stable-Baselines3: TD3, SAC and DQN."""
