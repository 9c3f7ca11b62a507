"""What runs: nodes, their blackboard and the tree that ticks them."""
