"""The error for everything that a user can put right."""


class InputError(Exception):
    """A file, name or option is wrong. The message says where, what, and what would work."""
