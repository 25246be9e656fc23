"""The error that users are meant to read."""


class VfoaError(Exception):
    """Something is wrong with the user's input. The message is one line that names the cause."""
