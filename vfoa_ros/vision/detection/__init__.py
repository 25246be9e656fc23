"""Finding faces in an image."""
