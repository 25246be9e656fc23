"""The room from above, for the node's image and for videos."""
