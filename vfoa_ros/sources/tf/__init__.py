"""A small TF tree, for live input and for bags alike."""
