# The paper's align on the estimator's poses of the hole, for Fig. 10. The estimator runs on a bank
# of rendered starts, and each episode takes the error that it made for the nearest hole.
extends: paper
policies:
  align:
    paper: {poses: estimator, rendered_starts: 500}
