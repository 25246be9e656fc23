"""vfoa_node, which turns head poses into focus."""
