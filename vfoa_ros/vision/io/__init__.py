"""Reading images, videos and model files, and drawing on images."""
