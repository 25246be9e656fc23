"""Following heads from image to image."""
