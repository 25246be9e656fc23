# People before any camera, which stands for the robot. It is the same as having no scene.
# The robot is at the origin of the robot_frame setting: by default, the frame of the head poses.

targets:
  robot: {kind: robot}
