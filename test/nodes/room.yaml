targets:
  robot: {kind: robot, position: [0.0, 0.0, 1.2]}
  poster: {position: [0.5, 2.0, 1.6], size: [0.8, 0.6]}
