"""The ``vfoa`` command: ``main`` is the entry point, and each command has a module."""
