# Nao, or Pepper, among people. The people are each other's targets without being listed.
# Copy this file to add the things in your room: docs/targets.md shows how.

# The camera turns with the head, so poses are decoded in a frame that stands still.
frame: odom

targets:
  robot: {kind: robot, frame: Head, size: [0.25, 0.4]}
