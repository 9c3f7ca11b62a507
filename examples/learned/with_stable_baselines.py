"""Learns to pull the peg out with another library: python with_stable_baselines.py [SAMPLES]"""

import sys
from pathlib import Path

from pull_out import PullOut
from stable_baselines3 import PPO

from pegwright.runs import run_episode
from pegwright.training.export import export_policy
from pegwright.training.sb3 import actor_of, make_vec_env

samples = int(sys.argv[1]) if sys.argv[1:] else 120_000
learner = PPO(
    "MlpPolicy",
    make_vec_env(PullOut, cells=64),
    n_steps=32,
    batch_size=256,
    learning_rate=0.002,
    gamma=0.95,
    gae_lambda=0.7,
    policy_kwargs={"log_std_init": -1},
    seed=0,
    verbose=1,
).learn(samples)
export_policy(actor_of(learner), PullOut, "mine/pull-out", samples=learner.num_timesteps)

tree = Path(__file__).with_name("round_trip.yaml")
episode = run_episode(tree, "paper", main="InAndOut", models="mine")
print(episode.status, episode.models["pull-out"]["path"])
