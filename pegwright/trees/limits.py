"""Bounds on what a tree file may ask for. Each is far above any tree that a person writes."""

MAX_BYTES = 16_000_000
"""A file with all that it includes; also its text once aliases and subtrees are expanded."""

MAX_FILES = 200
MAX_NODES = 200_000
MAX_DECLARED_PORTS = 100
"""Of a subtree's model, which are looked at for every call."""

MAX_DEPTH = 100
"""A level takes up to four Python frames to tick, and Python allows a thousand."""

MAX_SCRIPT_LENGTH = 10_000
MAX_SCRIPT_DEPTH = 50

TOO_DEEP = f"nodes nest deeper than {MAX_DEPTH} levels, which is the limit."
TOO_MANY = f"the file has more than {MAX_NODES:,} nodes, which is the limit."
