# The paper's recipe on true poses, for Fig. 10.
extends: paper
every_policy:
  paper: {poses: exact}
