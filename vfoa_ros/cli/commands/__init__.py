"""One module for each command of ``vfoa``."""
