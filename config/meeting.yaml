# A meeting of four, who are each other's targets without being listed.
# The origin is on the floor under the middle of the table. Nobody looks at a robot here.
# It suits `vfoa simulate meeting`; for your own room, move the table and add a screen.

targets:
  table: {position: [0.0, 0.0, 0.72], size: [0.6, 0.25]}
  # screen: {position: [3.0, 0.0, 1.6], size: [1.8, 1.1]}
