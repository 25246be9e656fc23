"""Time, which the whole package counts in integer nanoseconds."""

SECOND = 1_000_000_000

JUMP = SECOND
"""A stamp that goes back by more than this starts a new run, as when a bag loops."""
