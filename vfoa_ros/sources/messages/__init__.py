"""From ROS messages, live or recorded, to observations."""
