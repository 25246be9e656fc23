"""head_pose_node, which turns images into head poses."""
