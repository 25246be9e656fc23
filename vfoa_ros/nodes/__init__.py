"""Thin rclpy adapters: parameters, topics and diagnostics around the ROS-free rest."""
