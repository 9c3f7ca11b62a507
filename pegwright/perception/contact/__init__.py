"""From the wrist's wrench and the arm's motion to the peg's contact state."""
