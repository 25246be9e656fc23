"""From head poses to focus of attention, with NumPy alone: no I/O, no clock and no ROS."""
