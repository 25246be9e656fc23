"""From images to tracked heads and their gaze. Nothing here recognises or saves a face."""
