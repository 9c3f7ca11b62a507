# The paper's recipe on the estimator's poses of the hole, for Fig. 10. The estimator runs on a bank
# of rendered starts, and each episode takes the error that it made for the nearest hole.
extends: paper
every_policy:
  paper: {poses: estimator, rendered_starts: 500}
